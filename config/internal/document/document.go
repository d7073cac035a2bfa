// Package document reads YAML or JSON into a plain tree that keeps each value's
// line and its text as written. Aliases and merge keys are resolved, and the
// size and depth of the tree are bounded, so that a caller may walk all of it.
//
// The parser is goccy/go-yaml, with bounds.go and misreadings.go in front of it.
// go.yaml.in/yaml (v3 and v4) needs less of that, but it would break released files:
//
//   - It refuses JSON that escapes an emoji as a surrogate pair, as Python's does.
//   - It refuses the directive %YAML 1.2, and anchors with Chinese names.
//   - It takes U+0085 and U+2028 for line breaks, which changes quoted texts and ends comments.
//   - v3 also refuses a ? in a bare value between braces, as in {logo: /a.png?v=2}.
package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"

	"github.com/redrain/redrain/internal/message"
)

// MaxBytes bounds a text, and also what its aliases may add to it.
const MaxBytes = 4 << 20

const (
	maxMarks       = 500_000
	maxDepth       = 32
	maxKeys        = 1000 // in one map
	maxKeyBytes    = 256
	maxEmptyValues = 1000
)

// Kind is the shape of a node.
type Kind int

// The shapes. Empty is a key or a dash with nothing after it.
const (
	Empty Kind = iota
	Null
	Scalar
	List
	Map
)

// Node is one value. Aliases of it share it.
type Node struct {
	Kind Kind
	Line int
	// Text is a scalar as written, less its quotes and escapes.
	Text   string
	Items  []*Node
	Fields []Field

	quoted bool
	size   int // roughly its bytes, with aliases written out
	height int
}

// Field is one key of a map, with its value.
type Field struct {
	Key   string
	Line  int
	Value *Node
}

// Problem is something wrong with the text, at a line.
type Problem struct {
	Line    int
	Message message.Message
}

// Read returns the tree of the one document in text. After some problems, such as
// a repeated key, there is still a tree to check; after the others it is nil.
func Read(text []byte) (*Node, []Problem) {
	body, problem := parse(text)
	if problem != nil {
		return nil, []Problem{*problem}
	}
	b := builder{anchors: map[string]*Node{}}
	root, problem := b.build(body)
	if problem != nil {
		return nil, append(b.problems, *problem)
	}
	return root, b.problems
}

// CheckSize refuses a text that is too large to read. Punctuation counts apart
// from bytes because each mark can cost the lexer a token.
func CheckSize(text []byte) *Problem {
	if len(text) > MaxBytes {
		return problemAt(1, "campaign:file_too_large", "the file is larger than %d MiB; split it into several campaigns", MaxBytes>>20)
	}
	marks := 0
	for _, mark := range []byte("[]{},:-#?&*!") {
		marks += bytes.Count(text, []byte{mark})
	}
	if marks > maxMarks {
		return problemAt(1, "campaign:too_many_marks", "the file has more than %d punctuation marks; split it into several campaigns", maxMarks)
	}
	return nil
}

func problemAt(line int, code message.Code, format string, args ...any) *Problem {
	return &Problem{Line: line, Message: message.New(code, format, args...)}
}

func parse(text []byte) (body ast.Node, problem *Problem) {
	if problem := CheckSize(text); problem != nil {
		return nil, problem
	}
	text = normalize(text)
	if problem := checkCharacters(text); problem != nil {
		return nil, problem
	}
	defer func() { // the parser panics on some malformed texts, and that must not stop a server
		if recover() != nil {
			body, problem = nil, problemAt(1, "campaign:malformed", "this is not YAML or JSON; check its brackets, quotes and indentation")
		}
	}()
	tidied, problem := tidy(string(text))
	if problem != nil {
		return nil, problem
	}
	tokens := lexer.Tokenize(tidied)
	if problem := cmp.Or(checkBounds(tokens), checkOneDocument(tokens), checkMisreadings(tokens)); problem != nil {
		return nil, problem
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, syntaxProblem(err)
	}
	return onlyBody(file)
}

// normalize removes what the lexer cannot handle, and keeps every line in place.
func normalize(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	if json.Valid(text) { // here a tab can only be spacing
		text = bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
	}
	return append(text, '\n')
}

func checkCharacters(text []byte) *Problem {
	line := 0
	for row := range bytes.Lines(text) {
		line++
		if !utf8.Valid(row) || bytes.ContainsFunc(row, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' }) {
			return problemAt(line, "campaign:not_utf8", "this is not UTF-8 text; save the file as UTF-8, without control characters")
		}
	}
	return nil
}

func syntaxProblem(err error) *Problem {
	line, cause := 1, err.Error
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		line, cause = syntax.GetToken().Position.Line, syntax.GetMessage // Error would quote the text, slowly
	}
	return problemAt(line, "campaign:syntax", "this is not YAML or JSON (%.200q); check brackets and indentation, and put text with punctuation in quotes", cause())
}

func onlyBody(file *ast.File) (ast.Node, *Problem) {
	for _, doc := range file.Docs {
		if doc.Body != nil && doc.Body.Type() != ast.DirectiveType {
			return doc.Body, nil
		}
	}
	return nil, problemAt(1, "campaign:empty_file", "the file is empty; a campaign needs id, name, time_zone, start, end, prizes and tasks")
}
