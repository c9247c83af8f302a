from core.analysis.colour.predictor import shipped_model
from tools.colour_model import triples


def predict_mood(palette):
    return shipped_model().moods(*triples([palette]))[0]
