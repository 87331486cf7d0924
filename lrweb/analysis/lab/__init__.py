"""An experiment: data, an objective and optimisers racing on it, computed only as needed."""
