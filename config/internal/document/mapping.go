package document

import "github.com/goccy/go-yaml/ast"

// mapping builds a map. Its own keys win over merged ones, and of those the first.
func (b *builder) mapping(line int, entries []*ast.MappingValueNode) (*Node, *Fault) {
	node := &Node{Kind: Map, Line: line, size: 1}
	lines := make(map[string]int, len(entries))
	var merged []Field
	for _, entry := range entries {
		field, fault := b.field(entry)
		if fault != nil {
			return nil, fault
		}
		if entry.Key.IsMergeKey() {
			merged = append(merged, b.fieldsToMerge(field)...)
		} else if first, repeated := lines[field.Key]; repeated {
			b.faults = append(b.faults, *faultf(field.Line, "the key %.80q is already on line %d; remove one of the two", field.Key, first))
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
	n.hold(field.Value)
}

func (b *builder) field(entry *ast.MappingValueNode) (Field, *Fault) {
	line := lineOf(entry.Key)
	key, fault := b.build(entry.Key)
	switch {
	case fault != nil:
		return Field{}, fault
	case key.Kind == List || key.Kind == Map:
		return Field{}, faultf(line, "a list or a map stands where a key belongs; put it in quotes")
	case len(key.Text) > maxKeyBytes:
		return Field{}, keyTooLong(line)
	}
	value, fault := b.build(entry.Value)
	return Field{Key: key.Text, Line: line, Value: value}, fault
}

func (b *builder) fieldsToMerge(merge Field) (fields []Field) {
	sources := []*Node{merge.Value}
	if merge.Value.Kind == List {
		sources = merge.Value.Items
	}
	for _, source := range sources {
		if source.Kind != Map {
			b.faults = append(b.faults, *faultf(merge.Line, "<< merges maps only; give it an alias of one, such as <<: *defaults"))
			return nil
		}
		fields = append(fields, source.Fields...)
	}
	return fields
}
