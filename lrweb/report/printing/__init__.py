"""The parts of a printed plot: its lettering, scales, marks and axes, as SVG."""
