"""The path LSTM of Roth and Lapata (2016)."""
