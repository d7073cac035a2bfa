package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Kind is what a request asks for.
type Kind int

// The kinds of request.
const (
	Nearby Kind = iota
	District
	Draw
	kindCount
)

const maxWeight = 1_000_000

var kindNames = [kindCount]string{"nearby", "district", "draw"}

func (k Kind) String() string { return kindNames[k] }

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Mix weighs the kinds against each other: Mix{Draw: 1} only draws.
type Mix [kindCount]int

// UnmarshalText reads "nearby=6,district=3,draw=1". A kind that is left out is not sent.
func (m *Mix) UnmarshalText(text []byte) error {
	*m = Mix{}
	for part := range strings.SplitSeq(string(text), ",") {
		name, digits, _ := strings.Cut(strings.TrimSpace(part), "=")
		kind := slices.Index(kindNames[:], name)
		weight, err := strconv.Atoi(digits)
		if kind < 0 || err != nil || weight < 0 || weight > maxWeight || m[kind] != 0 {
			return fmt.Errorf("cannot read %q; give each kind one whole weight, as in nearby=6,district=3,draw=1", part)
		}
		m[kind] = weight
	}
	return nil
}

func (m Mix) total() int { return m[Nearby] + m[District] + m[Draw] }

func (m Mix) pick(random *rand.Rand) (kind Kind) {
	for n := random.IntN(m.total()); n >= m[kind]; kind++ {
		n -= m[kind]
	}
	return kind
}
