"""The low-rank tensor of Lei et al. (2015)."""
