import pandas as pd

import phanloai

frame = pd.read_json("docs/examples/reports.jsonl", lines=True)
model = phanloai.load()
predictions = model.classify((frame["title"] + "\n" + frame["text"]).tolist())

frame["topic"] = [one.topic for one in predictions]
frame["confidence"] = [one.confidence for one in predictions]
frame["subjects"] = [", ".join(one.subjects) for one in predictions]
print(frame[["topic", "confidence", "subjects"]].round(2))
