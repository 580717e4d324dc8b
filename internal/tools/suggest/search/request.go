package search

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file keeps the arguments of httptest.NewRequest valid. That function panics on most texts, and a request whose method is
// "a" would make an odd test.

// The parameters of httptest.NewRequest.
const (
	requestMethod = iota
	requestTarget
	requestBody
)

func httpMethods() []string {
	return []string{http.MethodGet, http.MethodPost, http.MethodHead, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions}
}

var validTarget = regexp.MustCompile(`^(https?://[a-z.]+)?/[!-~]*$`)

// fillRequest makes the arguments of a new request valid.
func (g *generator) fillRequest(arguments []value) {
	method, target := http.MethodGet, "/"
	if g.oneIn(3) {
		method = pick(g, httpMethods())
	}
	if text := "/" + strings.TrimPrefix(g.text(), "/"); g.oneIn(2) && validTarget.MatchString(text) {
		target = text
	}
	arguments[requestMethod] = value{Kind: executor.Literal, Type: executor.StringType, Text: method}
	arguments[requestTarget] = value{Kind: executor.Literal, Type: executor.StringType, Text: target}
}

// eachRequest calls visit with the arguments of each request that a program makes.
func (g *generator) eachRequest(program *value, visit func(arguments []value)) {
	program.Walk(func(v *value) {
		if v.Kind == executor.Call && g.Funcs[v.Func].MakesRequest() {
			visit(v.Items)
		}
	})
}

// routeRequests sends a program's requests to a path that it names elsewhere, as when it registers a route.
func (g *generator) routeRequests(program *value) {
	var paths []string
	program.Walk(func(v *value) {
		if validTarget.MatchString(v.Text) {
			paths = append(paths, v.Text)
		}
	})
	g.eachRequest(program, func(arguments []value) {
		if len(paths) > 0 {
			arguments[requestTarget] = value{Kind: executor.Literal, Type: executor.StringType, Text: pick(g, paths)}
		}
	})
}

func (g *generator) hasValidRequests(program value) bool {
	valid := true
	g.eachRequest(&program, func(arguments []value) {
		valid = valid && slices.Contains(httpMethods(), arguments[requestMethod].Text) && validTarget.MatchString(arguments[requestTarget].Text)
	})
	return valid
}

// simpleRequest returns the call that makes a request for the root, without a body.
func simpleRequest(maker catalog.Maker) value {
	text := func(s string) value { return value{Kind: executor.Literal, Type: executor.StringType, Text: s} }
	return value{Kind: executor.Call, Type: maker.Results[0], Func: maker.Index, Items: []value{text(http.MethodGet), text("/"), {Type: maker.Params[requestBody]}}}
}

var routeName = regexp.MustCompile(`(?i)path|pattern|endpoint`)

// strayPathsIn counts the texts that a program with a request passes for a path, or for a part of one, without a slash before them.
func (g *generator) strayPathsIn(program value) (n int) {
	hasRequest := false
	if g.eachRequest(&program, func([]value) { hasRequest = true }); !hasRequest {
		return 0
	}
	for _, s := range slotsOf(g.Catalog, &program, slot{}) {
		isText := s.Kind == executor.Literal && s.Type == executor.StringType && s.call.Declaration != nil
		if isText && s.takesRoute() && !strings.HasPrefix(s.Text, "/") && !g.isExample(s) {
			n++
		}
	}
	return n
}

// takesRoute reports whether a slot's name is that of a path. If no parameter has such a name, the function's own tells.
func (s slot) takesRoute() bool {
	return routeName.MatchString(s.name) || !slices.ContainsFunc(s.call.Names, routeName.MatchString) && routeName.MatchString(s.call.Object.Name())
}
