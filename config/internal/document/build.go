package document

import (
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// builder turns the parser's nodes into ours.
type builder struct {
	anchors      map[string]*Node
	aliasedBytes int
	problems     []Problem // those that leave a tree to check
}

func (b *builder) build(source ast.Node) (*Node, *Problem) {
	node, problem := b.convert(source)
	if problem == nil && node.height > maxDepth {
		return nil, tooDeep(node.Line)
	}
	return node, problem
}

func (b *builder) convert(source ast.Node) (*Node, *Problem) {
	switch source := source.(type) {
	case *ast.MappingNode:
		return b.mapping(lineOf(source), source.Values)
	case *ast.MappingValueNode:
		return b.mapping(lineOf(source), []*ast.MappingValueNode{source})
	case *ast.MappingKeyNode:
		return b.build(source.Value)
	case *ast.SequenceNode:
		return b.list(source)
	case *ast.AnchorNode:
		node, problem := b.build(source.Value)
		b.anchors[source.Name.GetToken().Value] = node // only now, so that nothing can contain itself
		return node, problem
	case *ast.AliasNode:
		return b.alias(source)
	case *ast.TagNode:
		return b.tagged(source)
	case *ast.LiteralNode:
		return &Node{Kind: Scalar, Line: lineOf(source), Text: source.Value.Value, quoted: true, size: 1 + len(source.Value.Value)}, nil
	case nil:
		return &Node{Kind: Empty, Line: 1, size: 1}, nil
	}
	return scalar(source.GetToken()), nil
}

func scalar(t *token.Token) *Node {
	node := &Node{Kind: Scalar, Line: t.Position.Line, Text: t.Value, size: 1 + len(t.Value)}
	switch t.Type {
	case token.ImplicitNullType:
		node.Kind, node.Text = Empty, ""
	case token.NullType:
		node.Kind = Null
	case token.SingleQuoteType, token.DoubleQuoteType:
		node.quoted = true
	}
	return node
}

func (b *builder) list(source *ast.SequenceNode) (*Node, *Problem) {
	node := &Node{Kind: List, Line: lineOf(source), size: 1}
	for _, value := range source.Values {
		item, problem := b.build(value)
		if problem != nil {
			return nil, problem
		}
		node.Items = append(node.Items, item)
		node.countChild(item)
	}
	return node, nil
}

func (b *builder) alias(source *ast.AliasNode) (*Node, *Problem) {
	name := source.Value.GetToken().Value
	node, ok := b.anchors[name]
	if !ok {
		return nil, problemAt(lineOf(source), "campaign:unknown_anchor", "no anchor %.80q ends above this alias; mark the value with & first, or put this text in quotes", name)
	}
	if b.aliasedBytes += node.size; b.aliasedBytes > MaxBytes {
		return nil, problemAt(lineOf(source), "campaign:too_many_aliases", "aliases repeat more than %d MiB; use fewer", MaxBytes>>20)
	}
	return node, nil
}

func (b *builder) tagged(source *ast.TagNode) (*Node, *Problem) {
	node, problem := b.build(source.Value)
	if problem != nil {
		return nil, problem
	}
	if source.Start.Value != "!!str" || node.Kind == List || node.Kind == Map {
		return nil, problemAt(lineOf(source), "campaign:unknown_tag", "the tag %.80q has no meaning here; remove it, or put the text in quotes", source.Start.Value)
	}
	return &Node{Kind: Scalar, Line: lineOf(source), Text: node.Text, quoted: true, size: node.size}, nil
}

// mapping builds a map. Its own keys win over merged ones, and an earlier merged key over a later one.
func (b *builder) mapping(line int, entries []*ast.MappingValueNode) (*Node, *Problem) {
	node := &Node{Kind: Map, Line: line, size: 1}
	lines := make(map[string]int, len(entries))
	var merged []Field
	for _, entry := range entries {
		field, problem := b.field(entry)
		if problem != nil {
			return nil, problem
		}
		if entry.Key.IsMergeKey() {
			merged = append(merged, b.fieldsToMerge(field)...)
		} else if first, repeated := lines[field.Key]; repeated {
			b.problems = append(b.problems, *problemAt(field.Line, "campaign:repeated_key", "the key %.80q is already on line %d; remove one of the two", field.Key, first))
		} else {
			node.add(field, lines)
		}
	}
	for _, field := range merged {
		if _, taken := lines[field.Key]; !taken {
			node.add(field, lines)
		}
	}
	if len(node.Fields) > maxKeys {
		return nil, tooManyKeys(line)
	}
	return node, nil
}

func (n *Node) add(field Field, lines map[string]int) {
	lines[field.Key] = field.Line
	n.Fields = append(n.Fields, field)
	n.size += len(field.Key)
	n.countChild(field.Value)
}

func (b *builder) field(entry *ast.MappingValueNode) (Field, *Problem) {
	line := lineOf(entry.Key)
	key, problem := b.build(entry.Key)
	switch {
	case problem != nil:
		return Field{}, problem
	case key.Kind == List || key.Kind == Map:
		return Field{}, problemAt(line, "campaign:key_not_text", "a list or a map stands where a key belongs; put it in quotes")
	case len(key.Text) > maxKeyBytes:
		return Field{}, keyTooLong(line)
	}
	value, problem := b.build(entry.Value)
	return Field{Key: key.Text, Line: line, Value: value}, problem
}

func (b *builder) fieldsToMerge(merge Field) (fields []Field) {
	sources := []*Node{merge.Value}
	if merge.Value.Kind == List {
		sources = merge.Value.Items
	}
	for _, source := range sources {
		if source.Kind != Map {
			b.problems = append(b.problems, *problemAt(merge.Line, "campaign:merge_not_map", "<< merges maps only; give it an alias of one, such as <<: *defaults"))
			return nil
		}
		fields = append(fields, source.Fields...)
	}
	return fields
}

func (n *Node) countChild(child *Node) {
	n.size += child.size
	n.height = max(n.height, child.height+1)
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }
