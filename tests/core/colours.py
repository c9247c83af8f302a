from core.analysis.colour.features import triples
from core.analysis.colour.predictor import shipped_model


def predict_mood(palette):
    return shipped_model().moods(*triples([palette]))[0]
