"""SHAP values of a small forest, and how they are distributed given each feature's value."""
