"""A trained BERT and GPT-2, run on the project's own attention."""

from .api import real_attention
from .extract import sentences, survey, survey_scores

__all__ = ["real_attention", "sentences", "survey", "survey_scores"]
