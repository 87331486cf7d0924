"""The parts that every view is built from. Their looks are in site/kit.css."""
