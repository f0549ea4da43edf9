"""The command line. Each command is a module with a `run`, imported only when chosen."""

import os

# These are read when numpy and OpenCV load. Idle BLAS threads spin, and our own messages replace
# FFmpeg's.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
