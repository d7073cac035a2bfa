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

// Read returns the tree of the one document in text. After some faults, such as
// a repeated key, there is still a tree to check; after the others it is nil.
func Read(text []byte) (*Node, []Fault) {
	body, fault := parse(text)
	if fault != nil {
		return nil, []Fault{*fault}
	}
	b := builder{anchors: map[string]*Node{}}
	root, fault := b.build(body)
	if fault != nil {
		return nil, append(b.faults, *fault)
	}
	return root, b.faults
}

// CheckSize refuses a text that is too large to read. Punctuation counts apart
// from bytes because each mark can cost the lexer a token.
func CheckSize(text []byte) *Fault {
	if len(text) > MaxBytes {
		return faultf(1, "the file is larger than %d MiB; split it into several campaigns", MaxBytes>>20)
	}
	marks := 0
	for _, mark := range []byte("[]{},:-#?&*!") {
		marks += bytes.Count(text, []byte{mark})
	}
	if marks > maxMarks {
		return faultf(1, "the file has more than %d punctuation marks; split it into several campaigns", maxMarks)
	}
	return nil
}

func parse(text []byte) (body ast.Node, fault *Fault) {
	if fault := CheckSize(text); fault != nil {
		return nil, fault
	}
	text = normalize(text)
	if fault := checkCharacters(text); fault != nil {
		return nil, fault
	}
	defer func() { // the parser panics on some malformed texts, and a server must outlive them
		if recover() != nil {
			body, fault = nil, faultf(1, "this is not YAML or JSON; check its brackets, quotes and indentation")
		}
	}()
	tidied, fault := tidy(string(text))
	if fault != nil {
		return nil, fault
	}
	tokens := lexer.Tokenize(tidied)
	if fault := cmp.Or(screen(tokens), checkOneDocument(tokens), checkMisreadings(tokens)); fault != nil {
		return nil, fault
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, syntaxFault(err)
	}
	return onlyBody(file)
}

// normalize drops what the lexer would trip over, and keeps every line in place.
func normalize(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	if json.Valid(text) { // here a tab can only be spacing
		text = bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
	}
	return append(text, '\n')
}

func checkCharacters(text []byte) *Fault {
	line := 0
	for row := range bytes.Lines(text) {
		line++
		if !utf8.Valid(row) || bytes.ContainsFunc(row, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' }) {
			return faultf(line, "this is not UTF-8 text; save the file as UTF-8, without control characters")
		}
	}
	return nil
}

func syntaxFault(err error) *Fault {
	const format = "this is not YAML or JSON (%.200q); check brackets and indentation, and put text with punctuation in quotes"
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return faultf(syntax.GetToken().Position.Line, format, syntax.GetMessage()) // Error would quote the text, slowly
	}
	return faultf(1, format, err)
}

func onlyBody(file *ast.File) (ast.Node, *Fault) {
	for _, doc := range file.Docs {
		if doc.Body != nil && doc.Body.Type() != ast.DirectiveType {
			return doc.Body, nil
		}
	}
	return nil, faultf(1, "the file is empty; a campaign needs id, name, time_zone, start, end, prizes and tasks")
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }
