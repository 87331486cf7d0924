"""The model as a scikit-learn estimator. Nothing else in lrweb imports scikit-learn."""
