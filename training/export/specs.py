"""The part of each manifest entry that is declared rather than measured."""

from typing import NamedTuple

from edge_emotion.perceive.eyes import STATES
from edge_emotion.perceive.geometry import LANDMARKS
from edge_emotion.perceive.landmarks import Flags
from edge_emotion.schema.emotions import EXPRESSIONS
from models_quantized.manifest import TensorSpec, TrainingSet

RESEARCH = "research use; terms not confirmed at the source"
FER = TrainingSet("FER-2013", "Carrier and Courville; Goodfellow et al. 2013", RESEARCH)
FER_PLUS = TrainingSet("FER+ votes", "Barsoum et al. 2016", "MIT")
KMU = TrainingSet("KMU-FED", "Jeong and Ko 2018", RESEARCH)
YAWDD = TrainingSet("YawDD", "Abtahi et al. 2014", RESEARCH)
MRL = TrainingSet("MRL Eye", "Fusek 2018", RESEARCH)
ZJU = TrainingSet("ZJU Eyeblink", "Pan et al. 2007; labels by Drutarovsky and Fogelton", RESEARCH)
RAVDESS = TrainingSet("RAVDESS", "Livingstone and Russo 2018", "CC BY-NC-SA 4.0")
FAIRFACE = TrainingSet("FairFace", "Karkkainen and Joo 2021", "CC BY 4.0")
LONDON = TrainingSet("Face Research Lab London Set", "DeBruine and Jones 2017", "CC BY 4.0")
AWAKE = TrainingSet(
    "ChaLearn First Impressions",
    "Ponce-Lopez et al. 2016",
    "CC BY-NC 4.0; terms not confirmed at the source",
)
POINTING = TrainingSet(
    "Pointing'04", "Gourier, Hall and Crowley 2004", "any purpose, with citation"
)
COLUMBIA = TrainingSet("Columbia Gaze", "Smith, Yin, Feiner and Nayar 2013", "non-commercial")
NO_FACE = TrainingSet(
    "Urban100, PolyU noisy scenes, Udacity road stills, and hands",
    "Huang, Singh and Ahuja 2015; Xu et al. 2018; Udacity; Mavi and Dikle",
    "non-commercial; Urban100's terms not confirmed at the source",
)
BLAZE_FACE = TrainingSet("MediaPipe short-range face detector weights", "Google", "Apache-2.0")
FACE_MESH = TrainingSet("MediaPipe face mesh and segmentation, as teachers", "Google", "Apache-2.0")
DINO = TrainingSet("DINOv2-small, fine-tuned as teacher", "Meta; Oquab et al. 2023", "Apache-2.0")

_FACES = (FER, FER_PLUS, KMU, YAWDD, ZJU, POINTING, FAIRFACE, LONDON, RAVDESS, AWAKE)
STANDARDISED = "grey, with zero mean and unit contrast"


class Spec(NamedTuple):
    input: TensorSpec
    outputs: tuple[TensorSpec, ...]
    training_data: tuple[TrainingSet, ...]


_FACE = Spec(
    TensorSpec("face", (1, 1, 48, 48), f"The face crop; {STANDARDISED}"),
    (
        TensorSpec("expression", (1, 8), "Logits", EXPRESSIONS),
        TensorSpec("affect", (1, 2), "-1 to 1", ("valence", "arousal")),
    ),
    (FER, FER_PLUS, RAVDESS, KMU, FAIRFACE, LONDON, AWAKE, YAWDD, ZJU, DINO),
)

SHIPPED = {
    "detector": Spec(
        TensorSpec("window", (1, 1, 128, 128), "A square of the frame; grey, equalised, -1 to 1"),
        (
            TensorSpec("scores", (1, 896, 1), "Face logit of each anchor"),
            TensorSpec("keypoints", (1, 896, 6), "x, y of eyes and mouth; pixels from the anchor"),
        ),
        (BLAZE_FACE,),
    ),
    "landmarks": Spec(
        TensorSpec("crop", (1, 1, 64, 64), f"The tracking crop; {STANDARDISED}"),
        (
            TensorSpec("points", (1, 40), "x, y from the crop's centre, in sides", LANDMARKS),
            TensorSpec("facing", (1, 3), "The vector out of the face", ("right", "down", "toward")),
            TensorSpec("flags", (1, len(Flags._fields)), "Logits", Flags._fields),
        ),
        (FACE_MESH, *_FACES, NO_FACE),
    ),
    "eyes": Spec(
        TensorSpec("eye", (1, 1, 32, 32), f"One eye's crop; {STANDARDISED}"),
        (
            TensorSpec("state", (1, len(STATES)), "Logits", STATES),
            TensorSpec("gaze", (1, 2), "Within the head, in radians", ("right", "down")),
        ),
        (MRL, COLUMBIA, *_FACES, NO_FACE),
    ),
    "ghost_vgg": _FACE,
    "se_resnext": _FACE,
}
