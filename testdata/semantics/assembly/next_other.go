//go:build !amd64

package assembly

func next(n int64) int64 { return n + step }
