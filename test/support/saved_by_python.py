"""Saves one table into a folder in the ways that NumPy and pandas offer, and prints the files' names."""

import json
import os
import sys

import numpy as np
import pandas as pd

os.chdir(sys.argv[1])
values = np.array(json.loads(sys.argv[2]))
frame = pd.DataFrame(values, columns=["x", "y", "z"])

np.savetxt("savetxt.txt", values)
np.savetxt("savetxt.dat", values, fmt="%12.4f", header="x y z", footer="end")
np.savetxt("savetxt.csv.gz", values, delimiter=",", header="Made by a test\nx,y,z")
frame.to_csv("pandas.csv")
frame.to_csv("pandas-german.csv", sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n")
frame.to_csv("pandas.tsv.gz", sep="\t", index=False)
frame.to_string("printed.txt")
pd.DataFrame(values).to_csv("unnamed.csv")
pd.DataFrame(values).to_csv("unnamed-no-index.csv", index=False)
pd.read_csv("pandas.csv").to_csv("twice.csv")
frame.set_index(pd.date_range("2026-01-01", periods=len(frame), freq="90min")).to_csv("dated.csv")
np.savez("stored.npz", values)
np.savez_compressed("deflated.npz", np.asfortranarray(values).astype(">f8"))
np.save("records.npy", frame.to_records())
fields = [("µm", "<U3"), ("day", "M8[D]"), ("x", ">f4"), ("rest", "<f8", (2,))]
rows = [("é", "2026-01-05", x, rest) for x, *rest in values]
np.save("aligned.npy", np.array(rows, np.dtype(fields, align=True)))
print(json.dumps(sorted(os.listdir())))
