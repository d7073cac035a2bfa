package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/redrain/redrain/config/internal/document"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/spelling"
)

// binding ties a key to the field that holds its value.
type binding struct {
	typ     string
	choices [][2]string
	// read is also called for a key that is not given.
	read func(value)
	// print returns YAML, or "" to leave the key out.
	print func() string

	// items takes a list of values apart.
	items func(value) []value
	// typed and typedYAML, if set, turn a value into the one text that a form has for it, and back.
	typed     func(value) string
	typedYAML func(string) string
	// table has the keys of a group, or of entries.
	table table
	// eachEntry calls visit while table is bound to each entry in turn.
	eachEntry func(visit func(index int))
}

// bind is for a value that is zero unless it is given, and is printed unless it is zero.
func bind[T comparable](field *T, s scalar[T]) binding { return inherit(field, s, new(T)) }

// inherit is for a value that follows another field, and is printed only where it differs.
func inherit[T comparable](field *T, s scalar[T], from *T) binding {
	return binding{
		typ: s.typ, choices: s.choices,
		read: func(v value) { *field = readOr(v, s.parse, *from) },
		print: func() string {
			if *field == *from {
				return ""
			}
			return s.format(*field)
		},
	}
}

// withDefault is for a value that is always printed, so that a stored revision outlasts a change of the default.
func withDefault[T comparable](field *T, s scalar[T], byDefault T) binding {
	b := inherit(field, s, &byDefault)
	b.print = func() string { return s.format(*field) }
	return b
}

// amount reads nothing without a currency, whose absence is a problem of its own.
func (c *Campaign) amount(minor *int64) binding {
	return binding{
		typ: typeAmount,
		read: func(v value) {
			if c.Currency.Code != "" {
				*minor = readOr(v, c.Currency.ParseAmount, 0)
			}
		},
		print: func() string { return c.Currency.Format(*minor) },
	}
}

func (c *Campaign) optionalAmount(minor *int64) binding {
	b := c.amount(minor)
	b.print = func() string {
		if *minor == 0 {
			return ""
		}
		return c.Currency.Format(*minor)
	}
	return b
}

func params(field *json.RawMessage) binding {
	return binding{typ: typeMap, read: func(v value) { *field = v.json() }, print: func() string { return string(*field) }}
}

func group(t table) binding {
	return binding{typ: typeGroup, table: t, read: t.read, print: func() string { return flow("{}", t.print(), verbatim) }}
}

// entries binds a list of maps. One table serves them all: it is bound to a
// variable through which each entry passes. check gets the list and its items once all are read.
func entries[T any](field *[]T, tableOf func(*T) table, check func(list value, items []value)) binding {
	var entry, empty T
	t := tableOf(&entry)
	return binding{
		typ: typeEntries, table: t,
		read: func(v value) {
			items := v.list()
			*field = slices.Grow(*field, len(items))
			for _, item := range items {
				entry = empty
				t.read(item)
				*field = append(*field, entry)
			}
			check(v, items)
		},
		eachEntry: func(visit func(int)) {
			for i := range *field {
				entry = (*field)[i]
				visit(i)
			}
		},
	}
}

// sortedList binds distinct texts, and notes in positions where each was written.
func sortedList(field *[]string, s scalar[string], positions *map[string]position) binding {
	return binding{
		typ: typeList, items: value.list,
		read: func(v value) {
			*positions = readDistinct(v.list(), s.parse)
			*field = slices.Sorted(maps.Keys(*positions))
		},
		print: func() string { return flow("[]", *field, s.format) },
	}
}

// flags binds a list of choices to one field for each.
func flags(choices []choice[string], fields ...*bool) binding { return flagsOf(oneOf(choices), fields) }

func flagsOf(s scalar[string], fields []*bool) binding {
	return binding{
		typ: typeChoices, choices: s.choices, items: value.list,
		typed: func(v value) string {
			text := readOr(v, asWritten, "")
			word, _ := s.parse(text)
			return cmp.Or(word, spelling.Fold(text))
		},
		read: func(v value) {
			listed := readDistinct(v.list(), s.parse)
			for i, choice := range s.choices {
				_, *fields[i] = listed[choice[0]]
			}
		},
		print: func() string {
			var words []string
			for i, choice := range s.choices {
				if *fields[i] {
					words = append(words, choice[0])
				}
			}
			return flow("[]", words, s.format)
		},
	}
}

func readDistinct(items []value, parse func(string) (string, error)) map[string]position {
	positions := make(map[string]position, len(items))
	for _, item := range items {
		word, ok := read(item, parse)
		if _, repeated := positions[word]; ok && repeated {
			item.refuse("campaign:listed_twice", "%s is listed twice; remove one", quote(word))
		} else if ok {
			positions[word] = item.position
		}
	}
	return positions
}

func windowList(field *[]Window) binding {
	return binding{
		typ: typeList, items: value.list,
		read: func(v value) {
			for _, item := range v.list() {
				window, ok := read(item, parseWindow)
				if i := slices.IndexFunc(*field, window.overlaps); ok && i >= 0 {
					item.refuse("campaign:rounds_overlap", "%s overlaps %s; shorten one, or join them", window, (*field)[i])
				} else if ok {
					*field = append(*field, window)
				}
			}
			slices.SortFunc(*field, func(a, b Window) int { return cmp.Compare(a.Start, b.Start) })
		},
		print: func() string { return flow("[]", *field, func(w Window) string { return document.Quote(w.String()) }) },
	}
}

// chance leaves the reading to readChance, which first needs to know whether the drop is a fallback.
func (d *Drop) chance() binding {
	return binding{typ: typeText, read: func(value) {}, print: func() string {
		if d.Fallback {
			return ""
		}
		return d.Chance.String()
	}}
}

func (d *Drop) readChance(o object) {
	switch chance := o.get("chance"); {
	case d.Fallback && chance.given():
		chance.refuse("campaign:fallback_with_chance", "a fallback takes what the other drops leave; remove chance or fallback")
	case !d.Fallback && o.accepted("fallback") && !slices.Contains(o.excused, "fallback"):
		o.need("chance", "0.05 (or fallback: true)")
		d.Chance = readOr(chance, ParseChance, 0)
	}
}

// pace binds the word even, or a rate.
func (d *Drop) pace(choices [][2]string) binding {
	parse := func(text string) (Rate, error) {
		if d.EvenPace = spelling.Fold(text) == "even"; d.EvenPace {
			return Rate{}, nil
		}
		rate, err := parseRate(text)
		if err != nil {
			return Rate{}, message.New("campaign:not_pace", "%v, or the word even", err)
		}
		return rate, nil
	}
	return binding{typ: typeChoice, choices: choices, read: func(v value) { d.Pace = readOr(v, parse, Rate{}) }, print: func() string {
		if d.EvenPace {
			return "even"
		}
		return d.Pace.String()
	}}
}
