package document

import (
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// builder turns the parser's nodes into ours.
type builder struct {
	anchors      map[string]*Node
	aliasedBytes int
	faults       []Fault // those that leave a tree to check
}

func (b *builder) build(source ast.Node) (*Node, *Fault) {
	node, fault := b.convert(source)
	if fault == nil && node.height > maxDepth {
		return nil, tooDeep(node.Line)
	}
	return node, fault
}

func (b *builder) convert(source ast.Node) (*Node, *Fault) {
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
		node, fault := b.build(source.Value)
		b.anchors[source.Name.GetToken().Value] = node // only now, so that nothing can contain itself
		return node, fault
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

func (b *builder) list(source *ast.SequenceNode) (*Node, *Fault) {
	node := &Node{Kind: List, Line: lineOf(source), size: 1}
	for _, value := range source.Values {
		item, fault := b.build(value)
		if fault != nil {
			return nil, fault
		}
		node.Items = append(node.Items, item)
		node.hold(item)
	}
	return node, nil
}

func (b *builder) alias(source *ast.AliasNode) (*Node, *Fault) {
	name := source.Value.GetToken().Value
	node, ok := b.anchors[name]
	if !ok {
		return nil, faultf(lineOf(source), "no anchor %.80q ends above this alias; mark the value with & first, or put this text in quotes", name)
	}
	if b.aliasedBytes += node.size; b.aliasedBytes > MaxBytes {
		return nil, faultf(lineOf(source), "aliases repeat more than %d MiB; use fewer", MaxBytes>>20)
	}
	return node, nil
}

func (b *builder) tagged(source *ast.TagNode) (*Node, *Fault) {
	node, fault := b.build(source.Value)
	if fault != nil {
		return nil, fault
	}
	if source.Start.Value != "!!str" || node.Kind == List || node.Kind == Map {
		return nil, faultf(lineOf(source), "the tag %.80q has no meaning here; remove it, or put the text in quotes", source.Start.Value)
	}
	return &Node{Kind: Scalar, Line: lineOf(source), Text: node.Text, quoted: true, size: node.size}, nil
}
