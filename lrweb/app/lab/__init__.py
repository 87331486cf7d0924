"""The Lab, and the board of plots and controls that the lessons share with it."""
