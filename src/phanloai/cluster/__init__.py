"""Classifying a partitioned data set on a Dask cluster. Needs the extra `dask`."""
