"""Times the edge and the paper-size networks as int8 on LiteRT. Run it in .venv-training."""

from training.export.timing import pass_ms
from training.recipes import RECIPES

INPUT_PX = {"ghost_vgg": 48, "se_resnext": 48, "ghost_vgg_paper": 48, "se_resnext_paper": 224}


def main() -> None:
    rows = []
    for name, input_px in INPUT_PX.items():
        network = RECIPES[name].network()
        parameters = sum(weight.numel() for weight in network.parameters())
        rows.append(f"| {name} | {parameters:,} | {pass_ms(network, input_px):.2f} |")
    print("| Network | Parameters | One pass, ms |\n|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
