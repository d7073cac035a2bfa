package geojson

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/redrain/redrain/internal/table"
)

const maxMembers = 16_384

// Reader hands out the features of a text.
type Reader struct {
	scanner
	inArray, inCollection bool
	wrapper               wrapper
	members               []Member
	feature               Feature
	crs                   CRS
	crsAsWritten          string
}

// NewReader reads UTF-8, and refuses a feature of more than maxFeatureBytes.
func NewReader(text *bufio.Reader, maxFeatureBytes int) *Reader {
	return &Reader{scanner: scanner{text: text, line: 1, mostBytes: maxFeatureBytes}}
}

// Next returns the next feature, or io.EOF after the last. Any error is final.
func (r *Reader) Next() (*Feature, error) {
	r.feature.Number++
	for {
		c, err := r.peek()
		if errors.Is(err, io.EOF) && !r.inArray && !r.inCollection {
			return nil, io.EOF
		}
		r.feature.Line = r.line
		found := false
		if err == nil {
			found, err = r.step(c)
		}
		switch {
		case errors.Is(err, ErrNotGeoJSON), errors.Is(err, errTopoJSON), errors.Is(err, errEsri):
			return nil, err
		case err != nil:
			return nil, fmt.Errorf("%s: %w", r.feature.Place(), unexpectedEnd(err))
		case found:
			return &r.feature, nil
		}
	}
}

func (r *Reader) step(c byte) (found bool, err error) {
	switch {
	case c == '{':
		r.skip()
		return r.object(false)
	case c == ']' && r.inCollection:
		r.skip()
		r.inCollection = false
		return r.object(true)
	case c == ']' && r.inArray, c == '[' && !r.inArray && !r.inCollection:
		r.skip()
		r.inArray = !r.inArray
		return false, nil
	case r.feature.Number == 1 && !r.inCollection:
		return false, ErrNotGeoJSON
	}
	return false, r.unexpected("a feature")
}

// object reads members up to the object's end, or to the start of its features.
func (r *Reader) object(afterFeatures bool) (isFeature bool, err error) {
	r.held, r.members = r.held[:0], r.members[:0]
	ended, err := r.readMembers()
	if err == nil {
		err = r.noteCRS(find(r.members, "crs"))
	}
	if err != nil || !ended || afterFeatures || isEmptyCollection(r.members) {
		return false, err
	}
	if err := r.feature.fill(r.members); err != nil {
		return false, err
	}
	return true, r.noteCRS(r.feature.Geometry.Get("crs"))
}

func (r *Reader) readMembers() (ended bool, err error) {
	inFeature := r.inCollection
	for range maxMembers {
		switch c, err := r.peek(); {
		case err != nil:
			return false, err
		case c != '}':
			if err := r.readMember(); err != nil || r.inCollection != inFeature {
				return false, err
			}
		case inFeature || r.wrapper.depth == 0:
			r.skip()
			return true, nil
		default:
			r.skip()
			r.wrapper.depth--
		}
	}
	return false, fmt.Errorf("it has more than %d members; remove some", maxMembers-1)
}

// readMember keeps a member, or steps into it if features lie inside.
func (r *Reader) readMember() error {
	member, c, err := r.key()
	switch {
	case err != nil:
		return err
	case r.inCollection:
	case r.wrapper.leadsToList(member, c):
		if r.skip(); c == '{' {
			r.wrapper.depth++
		}
		r.inCollection = c == '['
		return nil
	case c == '[' && member.is("features") && r.startsFeatures():
		r.skip()
		r.inCollection = true
		return nil
	}
	if member.Value, err = r.validValue(); err != nil {
		return err
	}
	if r.members = append(r.members, member); r.inCollection {
		return nil
	}
	return r.wrapper.refuseOtherList(member)
}

// startsFeatures tells a collection's features from a shop's, such as ["wifi"] or [].
func (r *Reader) startsFeatures() bool {
	inside := bytes.TrimSpace(r.unread[1:min(len(r.unread), 256)])
	return find(r.members, "type").isCollectionType() || len(inside) == 0 || inside[0] != '"' && inside[0] != ']'
}

func isEmptyCollection(members []Member) bool {
	return find(members, "features") != nil && (len(members) == 1 || find(members, "type").isCollectionType())
}

func (v Value) isCollectionType() bool { return bytes.EqualFold(v.Text(), []byte("FeatureCollection")) }

// key reads up to a member's value, and returns that value's first byte.
func (r *Reader) key() (member Member, next byte, err error) {
	if r.unread[0] != '"' {
		return Member{}, 0, r.unexpected("a key in double quotes")
	}
	key, err := r.validValue()
	if err == nil {
		next, err = r.peek()
	}
	if err != nil {
		return Member{}, 0, err
	}
	if next != ':' {
		return Member{}, 0, r.unexpected("a colon")
	}
	r.skip()
	next, err = r.peek()
	return Member{Key: key.Text()}, next, err
}

func (r *Reader) validValue() (Value, error) {
	line := r.line
	value, err := r.value()
	if err != nil || json.Valid(value) {
		return value, err
	}
	if value = withoutNaN(value); json.Valid(value) {
		return value, nil
	}
	err = json.Unmarshal(value, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := scanner{line: line}
		before.hold(value[:min(int(syntax.Offset), len(value))])
		line, value = before.line, value[max(0, len(before.held)-30):]
	}
	return nil, fmt.Errorf("line %d is not JSON near %s (%w); mend it, or export the file again", line, table.Quote(value), err)
}

func (r *Reader) unexpected(wanted string) error {
	return fmt.Errorf("line %d has %s where %s belongs; mend it, or export the file again", r.line, table.Quote(r.unread[:min(len(r.unread), 20)]), wanted)
}
