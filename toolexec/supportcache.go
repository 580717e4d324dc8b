package toolexec

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/cache"
)

// A supportCache keeps the compiled run-time support in the user's build cache, where the go command trims it like
// its own entries. Otherwise each build, even one that only links, would wait for two runs of the compiler.
// It is only a short cut, so its errors are ignored. The zero value keeps nothing.
type supportCache struct {
	cache *cache.Cache
	key   string
}

// openSupportCache returns the cache for the support as it is built from these sources with these settings. The bare wrapper
// gets one that keeps nothing.
func openSupportCache(in injection, sources map[string]string) supportCache {
	// The go command sets GOCACHE, and the variables in the key below, for the tools that it runs.
	dir := os.Getenv("GOCACHE")
	compiler, err := os.Stat(in.compiler)
	if err != nil || !in.forDriver || !filepath.IsAbs(dir) {
		return supportCache{}
	}
	c, err := cache.Open(dir)
	if err != nil {
		return supportCache{}
	}
	key := sha256.New()
	fmt.Fprintln(key, in.compiler, compiler.Size(), compiler.ModTime().UnixNano(), in.flags(), sources)
	for name := range strings.FieldsSeq("GOVERSION GOOS GOARCH GOEXPERIMENT GOFIPS140 GOCOMPILEDEBUG GO386 GOAMD64 GOARM GOARM64 GOMIPS GOMIPS64 GOPPC64 GORISCV64") {
		fmt.Fprintln(key, os.Getenv(name))
	}
	return supportCache{c, string(key.Sum(nil))}
}

func (s supportCache) id(archive string) cache.ActionID {
	return sha256.Sum256([]byte("gomut support " + archive + s.key))
}

// restore copies the named archives from the cache into dir, and reports whether the cache had them all.
func (s supportCache) restore(dir string, archives ...string) bool {
	if s.cache == nil {
		return false
	}
	for _, archive := range archives {
		data, _, err := s.cache.GetBytes(s.id(archive))
		if err != nil || os.WriteFile(filepath.Join(dir, archive), data, 0o666) != nil {
			return false
		}
	}
	return true
}

// save copies the named archives from dir into the cache.
func (s supportCache) save(dir string, archives ...string) {
	for _, archive := range archives {
		if data, err := os.ReadFile(filepath.Join(dir, archive)); err == nil && s.cache != nil {
			_ = s.cache.PutBytes(s.id(archive), data)
		}
	}
}
