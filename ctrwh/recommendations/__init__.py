"""Negative keywords, new keywords and bid changes. The rules are the models in sql/recommendations."""
