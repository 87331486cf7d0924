"""Learn: the plots, controls and challenge beside the text of a lesson."""
