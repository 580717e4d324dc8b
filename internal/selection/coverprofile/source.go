package coverprofile

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
)

// A source holds the byte offsets in a Go file that matter to cmd/cover.
type source struct {
	file *token.File
	// code lists where each token starts, except braces and semicolons.
	code []int
	// blockStarts and blockEnds are where a block can start and end. Up to Go 1.26 blocks
	// reach to the braces; from Go 1.27 they start at a statement and may end with a line.
	blockStarts, blockEnds map[int]bool
	hasLineDirective       bool
}

func scan(filename string, src []byte) (*source, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, filename, src, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	s := &source{file: fset.File(syntax.Pos()), blockStarts: map[int]bool{}, blockEnds: map[int]bool{}}
	s.addTokens(src)
	for node := range ast.Preorder(syntax) {
		s.addEdges(node)
	}
	for _, lineStart := range s.file.Lines() {
		s.blockEnds[lineStart] = true
	}
	return s, nil
}

// addTokens fills in code and hasLineDirective. It also records the end of each "else", where a block can start or end.
func (s *source) addTokens(src []byte) {
	var tokens scanner.Scanner
	tokens.Init(s.file, src, nil, 0)
	for {
		pos, tok, _ := tokens.Scan()
		offset := s.file.Offset(pos)
		switch tok {
		case token.EOF:
			s.hasLineDirective = s.file.PositionFor(pos, true) != s.file.PositionFor(pos, false)
			return
		case token.LBRACE, token.RBRACE, token.SEMICOLON:
			continue
		case token.ELSE:
			s.addEdge(pos + token.Pos(len("else")))
		}
		s.code = append(s.code, offset)
	}
}

// addEdges records the offsets in node at which a block of the profile can start or end.
func (s *source) addEdges(node ast.Node) {
	switch n := node.(type) {
	case *ast.BlockStmt:
		s.addEdge(n.Lbrace + 1)
		s.addEdge(n.Rbrace)
	case *ast.CaseClause:
		s.addEdge(n.Colon + 1)
	case *ast.CommClause:
		s.addEdge(n.Colon + 1)
	}
	if _, ok := node.(ast.Stmt); ok {
		s.addEdge(node.Pos())
		s.blockEnds[s.file.Offset(node.End())] = true
	}
}

func (s *source) addEdge(pos token.Pos) {
	offset := s.file.Offset(pos)
	s.blockStarts[offset], s.blockEnds[offset] = true, true
}

// offset returns the byte offset of a line and column, or -1 if the file has no such place.
func (s *source) offset(line, column int) int {
	if line < 1 || line > s.file.LineCount() {
		return -1
	}
	pos := s.file.LineStart(line) + token.Pos(column-1)
	if at := s.file.PositionFor(pos, false); at.Line != line || at.Column != column {
		return -1
	}
	return s.file.Offset(pos)
}
