"""The results of Zhang & Zhang, "Nearly-tight Bounds for Deep Kernel Learning" (ICML 2023).

There is one module for each result. The formulas come from a transcription of the paper, not from its PDF.
The encodings, the repairs and the expected verdicts are model-labelled; the verdicts themselves are computed.
"""
