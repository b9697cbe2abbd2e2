"""The user's preset, as the preview follows it."""

from terrain.view import presets


def test_a_save_that_ends_while_the_preset_is_read_is_not_missed(write, monkeypatch):
    file = write("mine.toml", "sea = 0.1")
    followed, load = presets.Presets(str(file)), presets.load_preset

    def load_as_the_save_ends(name):
        half_saved = load(name)
        file.write_text("sea = 0.85")
        return half_saved

    file.write_text("")
    with monkeypatch.context() as patch:
        patch.setattr(presets, "load_preset", load_as_the_save_ends)
        followed.find(str(file))
    assert followed.find(str(file)).base.sea == 0.85
