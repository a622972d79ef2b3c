"""What performs a run's blocks: processes on this machine, or a Dask cluster."""
