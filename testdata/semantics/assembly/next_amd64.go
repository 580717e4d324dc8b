package assembly

func next(n int64) int64
