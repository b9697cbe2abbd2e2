"""Pictures and measurements that line up with the heights, sample for sample."""
