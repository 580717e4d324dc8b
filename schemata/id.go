package schemata

import (
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/wire"
)

// A mutant's ID is a hash of its package, its function's name, its operator and the tokens at its site. No position goes
// into it, so it survives edits elsewhere in the file. Mutants that agree in all of these are told apart by their rank: how
// many such mutants come earlier in the package. IDs are stored in users' baselines, so what goes into them must not change.

// maxIDTokens bounds the tokens that are hashed for one mutant. Mutants whose code differs only after that many are told
// apart by rank.
const maxIDTokens = 64

// A namer gives out the IDs of one package.
type namer struct {
	prefix string
	ranks  map[string]int // how many mutants have had each key so far
}

func newNamer(importPath string) *namer {
	return &namer{prefix: IDPrefix(importPath), ranks: map[string]int{}}
}

// IDPrefix returns what the ID of every mutant in a package starts with.
func IDPrefix(importPath string) string { return hashText(importPath, wire.PackageHashLen) + "-" }

func (n *namer) name(m *mutant) string {
	parts := []string{m.function, string(m.operator), m.variant}
	if m.function == "init" || m.function == "_" { // A package may declare these names in several files.
		parts = append(parts, filepath.Base(m.origin))
	}
	identity := m.identity
	if identity == nil {
		identity = []ast.Node{m.ast()}
	}
	key := strings.Join(append(parts, tokensOf(identity)...), "\x00")
	rank := n.ranks[key]
	n.ranks[key]++
	return n.prefix + hashText(n.prefix+key+"\x00"+strconv.Itoa(rank), wire.SiteHashLen)
}

// hashText returns a hash of s as the given number of digits in base 32.
func hashText(s string, digits int) string {
	const bitsPerDigit = 5
	return fmt.Sprintf("%0*s", digits, strconv.FormatUint(xxhash.Sum64String(s)>>(64-bitsPerDigit*digits), 1<<bitsPerDigit))
}

// tokensOf lists the names, literals and operators in nodes. It leaves out what gofmt may change, such as the case of the
// letters in a number. It also leaves out nested blocks, so that editing a loop's body does not change the IDs of the loop's
// own mutants.
func tokensOf(nodes []ast.Node) (tokens []string) {
	collect := func(n ast.Node) bool {
		if len(tokens) >= maxIDTokens {
			return false
		}
		switch n := n.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.Ident:
			tokens = append(tokens, n.Name)
		case *ast.BasicLit:
			if n.Kind == token.STRING || n.Kind == token.CHAR {
				tokens = append(tokens, n.Value)
			} else {
				tokens = append(tokens, strings.ToLower(n.Value))
			}
		default:
			if op := operatorToken(n); op != token.ILLEGAL {
				tokens = append(tokens, op.String())
			}
		}
		return true
	}
	for _, n := range nodes {
		if n != nil {
			ast.Inspect(n, collect)
		}
	}
	return tokens
}

func operatorToken(n ast.Node) token.Token {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return n.Op
	case *ast.UnaryExpr:
		return n.Op
	case *ast.AssignStmt:
		return n.Tok
	case *ast.IncDecStmt:
		return n.Tok
	case *ast.BranchStmt:
		return n.Tok
	}
	return token.ILLEGAL
}
