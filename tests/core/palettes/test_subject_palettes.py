import numpy as np


def palettes(services, text, folders=None):
    return services.app.searcher.palettes(
        services.app.words.read(text), 3, services.app.gallery.view(folders)
    )


def test_a_subject_takes_the_colours_of_its_pictures(full_services):
    def lightness(text):
        return np.mean([palette[0].rgb for palette in palettes(full_services, text)])

    assert lightness("night sky") < 100 < lightness("snow")


def test_pictures_that_are_not_shared_give_no_palette(full_services):
    assert palettes(full_services, "night sky", folders=[]) == []


def test_a_subject_that_the_library_lacks_gives_no_palette(full_services):
    assert palettes(full_services, "dentist") == []


def test_a_mood_needs_no_pictures(services):
    assert len(palettes(services, "calm", folders=[])) == 3
