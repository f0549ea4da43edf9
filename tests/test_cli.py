import json
from itertools import pairwise

import cv2
import numpy as np
import pytest

from tests.support.media import portrait, write_video

PUBLIC_FIELDS = {
    "t",
    "face",
    "eyes_closed",
    "expression",
    "valence",
    "arousal",
    "eda_us",
    "eda_arousal",
    "emotion",
    "alerts",
    "events",
    "faults",
}


def parsed(lines):
    return [json.loads(line) for line in lines.splitlines()]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    frames = [portrait()] * 15 + [portrait(eyes_shut=True)] * 25
    return write_video(tmp_path_factory.mktemp("clip") / "clip é.mp4", frames)


@pytest.fixture
def eda(tmp_path):
    path = tmp_path / "eda.csv"
    path.write_text("t_s,eda_us\n" + "".join(f"{i / 4},{5 + i / 1000}\n" for i in range(41)))
    return path


def test_replay_fills_every_field_and_repeats_itself(command, clip, eda, tmp_path):
    status, out, errors = command("replay", clip, "--eda", eda, "--jsonl", "-")
    records = parsed(out)
    assert (status, len(records)) == (0, 40)
    assert all(records[-1][field] is not None for field in PUBLIC_FIELDS)
    assert records[-1]["t"] == pytest.approx(39 / 15, abs=1e-3)
    assert "drowsiness level 2: microsleep" in errors
    assert command("replay", clip, "--eda", eda, "--jsonl", "-")[1] == out
    assert not (tmp_path / "state").exists()


def test_eda_alone_gives_ten_records_a_second(command, eda):
    records = parsed(command("replay", "--eda", eda, "--jsonl", "-")[1])
    assert [record["t"] for record in records] == [index / 10 for index in range(101)]
    assert (records[-1]["eda_us"], records[-1]["faults"]) == (5.04, ["camera"])


def test_eda_that_misses_the_video_is_pointed_out(command, clip, eda, caplog):
    command("replay", clip, "--eda", eda, "--eda-offset", 900)
    assert "starts at 900 s, after the video ends" in caplog.text


def test_a_folder_plays_in_natural_order(command, tmp_path):
    for name, shut in (("f2.PNG", False), ("f10.png", True)):
        cv2.imwrite(str(tmp_path / name), portrait(eyes_shut=shut))
    (tmp_path / "._f2.png").write_bytes(b"left by macOS")
    records = parsed(command("replay", tmp_path, "--fps", 10, "--jsonl", "-")[1])
    assert [(r["t"], r["eyes_closed"] > 0.5) for r in records] == [(0, False), (0.1, True)]


def test_a_video_with_no_face_gives_honest_records(command, tmp_path):
    noise = list(np.random.default_rng(0).integers(0, 255, (20, 240, 320), np.uint8))
    status, out, _ = command("replay", write_video(tmp_path / "a.mp4", noise), "--jsonl", "-")
    seen = {
        (r["face"], r["eyes_closed"], r["expression"], r["emotion"], *r["faults"])
        for r in parsed(out)
    }
    assert (status, seen) == (0, {(False, None, None, None, "face")})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.mp4", None, "does not exist"),
        ("a.mp4", lambda _: b"", "is empty"),
        ("a.mp4", lambda video: video[: len(video) // 2], "cut short"),
        ("a.mp4", lambda _: b"not a video\n" * 500, "not a video"),
        ("a.txt", lambda _: b"not a video\n" * 500, "not a video"),
    ],
)
def test_a_bad_video_gets_one_clear_line_and_costs_no_file(
    command, clip, tmp_path, name, content, message
):
    if content:
        (tmp_path / name).write_bytes(content(clip.read_bytes()))
    (tmp_path / "old.jsonl").write_text("kept")
    status, _, errors = command("replay", tmp_path / name, "--jsonl", tmp_path / "old.jsonl")
    assert status == 1
    assert name in errors
    assert message in errors.splitlines()[-1]
    assert (tmp_path / "old.jsonl").read_text() == "kept"


def test_a_video_cut_short_plays_what_it_has_and_says_so(command, tmp_path, caplog):
    path = write_video(tmp_path / "a.avi", [portrait()] * 20)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 5 < len(parsed(command("replay", path, "--jsonl", "-")[1])) < 15
    assert "cut short" in caplog.text


def test_the_output_cannot_overwrite_an_input(command, eda):
    before = eda.read_text()
    assert command("replay", "--eda", eda, "--jsonl", eda)[0] == 1
    assert eda.read_text() == before


def test_replay_stores_a_calibration_only_when_asked(command, clip, monkeypatch):
    monkeypatch.setattr("edge_emotion.decide.baselines.history.History.learning_s", 0.5)

    def starts_learning(*words):
        out = command("replay", clip, "--driver", "P01", "--jsonl", "-", *words)[1]
        return parsed(out)[0]["learning"]

    runs = starts_learning(), starts_learning("--save-calibration"), starts_learning()
    assert runs == (True, True, False)


def test_classify_reads_each_picture_and_skips_a_bad_one(command, tmp_path):
    pictures = {
        "angry.png": portrait("anger"),
        "huge.jpg": cv2.resize(portrait("happiness"), (4000, 3000)),
        "ten-bit.png": portrait().astype(np.uint16) * 4,
        "tight.png": cv2.resize(
            portrait("happiness")[126:298, 234:406], (48, 48), interpolation=cv2.INTER_AREA
        ),
        "dot.png": np.zeros((1, 1), np.uint8),
    }
    for name, picture in pictures.items():
        cv2.imwrite(str(tmp_path / name), picture)
    (tmp_path / "bad.png").write_text("x")
    status, out, errors = command("classify", *(tmp_path / name for name in ["bad.png", *pictures]))
    *faces, dot = parsed(out)
    read = [max(face["expression"], key=face["expression"].get) for face in faces]
    assert read == ["anger", "happiness", "neutral", "happiness"]
    assert faces[0]["valence"] < -0.15 < 0.4 < faces[1]["valence"]
    readings = faces[0].keys() - {"file", "face"}
    assert readings >= {"eyes_closed", "expression", "valence", "arousal", "yaw_deg", "pitch_deg"}
    unknown = dict.fromkeys(readings)
    assert dot == {"file": str(tmp_path / "dot.png"), "face": False, **unknown}
    assert status == 1
    assert "bad.png is not a picture" in errors


def test_the_demo_tells_its_story(command, tmp_path):
    status, out, _ = command("demo", "--video", tmp_path / "d.mp4", "--jsonl", tmp_path / "d.jsonl")
    records = parsed((tmp_path / "d.jsonl").read_text())

    def worst(start_s, end_s):
        alerts = [r["alerts"] for r in records if start_s <= r["t"] < end_s]
        return {name: level for name in alerts[0] if (level := max(a[name] for a in alerts))}

    chapters = [worst(*span) for span in pairwise((0, 32, 50, 70, 100, 112, 120))]
    assert chapters == [{}, {"distraction": 2}, {"anger": 1}, {"anger": 2}, {"drowsiness": 2}, {}]
    assert "anger level 2: angry face with raised skin conductance" in out
    assert "drowsiness level 2: microsleep: eyes closed for 1 s\n" in out
    assert status == 0
    assert cv2.VideoCapture(str(tmp_path / "d.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 1800


def test_profile_writes_json_a_trace_and_the_best_engine(command, clip, tmp_path):
    config, trace = tmp_path / "c.toml", tmp_path / "trace.json"
    config.write_text("# mine\n[pins]\nvolume = 0.5\n")
    profile = json.loads(
        command("profile", clip, "--json", "--trace", trace, "--save", "--config", config)[1]
    )
    assert profile["frames"] == profile["stages"]["perceive"]["calls"] == 40
    assert 40 < profile["stages"]["perceive/eyes"]["calls"] < 80  # One eye a frame, or both.
    assert {event["name"] for event in json.loads(trace.read_text())["traceEvents"]} == set(
        profile["stages"]
    )
    assert config.read_text().startswith(
        '# mine\n[pins]\nvolume = 0.5\n\n[engine]\nkind = "litert"'
    )
    table = command("profile", clip, "--config", config)[1]
    assert "perceive/eyes" in table
    assert "buzzer" not in table
