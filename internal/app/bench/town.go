package bench

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/redrain/redrain/geo"
)

const (
	// A block's diagonal and two strays stay under the 500 m within which no move is too_fast.
	blockMeters     = 300
	strayMeters     = 25
	metersPerDegree = 111_195
	accuracyMeters  = 10
)

// town is where players stand. It never changes during a run.
type town struct{ homes []home }

// home is where a player starts: at one packet of a block, which they never leave.
type home struct {
	at    geo.Point
	block *block
	first int
}

type block struct{ packets []packet }

// packet is a live point.
type packet struct {
	at    geo.Point
	tries int
	// bodyStart is a draw's JSON, up to the position.
	bodyStart string
}

// newTown keeps only the points of the campaign, if there is one, whatever the server has sent.
func newTown(sightings []sighting, c campaign) *town {
	tries := map[string]int{}
	for _, task := range c.Tasks {
		tries[task.ID] = task.Tries
	}
	accuracy := ""
	if c.MaxAccuracyMeters > 0 {
		accuracy = fmt.Sprintf(`,"accuracy":%g`, min(accuracyMeters, c.MaxAccuracyMeters))
	}
	t, known, blocks := &town{}, map[sighting]bool{}, map[[2]float64]*block{}
	for _, s := range sightings {
		if known[s] || c.ID != "" && s.Campaign != c.ID {
			continue
		}
		known[s] = true
		p := packet{at: geo.Point{Lat: s.Lat, Lng: s.Lng}, tries: tries[s.Task]}
		p.bodyStart = `{"campaign":` + quote(c.ID) + `,"task":` + quote(s.Task) + `,"poi":` + quote(s.POI) + accuracy
		cell := cellOf(p.at)
		if blocks[cell] == nil {
			blocks[cell] = &block{}
		}
		b := blocks[cell]
		t.homes, b.packets = append(t.homes, home{p.at, b, len(b.packets)}), append(b.packets, p)
	}
	return t
}

// emptyTown is good only for reads.
func emptyTown(places []geo.Point) *town {
	t := &town{}
	for _, at := range places {
		t.homes = append(t.homes, home{at, &block{[]packet{{at: at}}}, 0})
	}
	return t
}

func cellOf(p geo.Point) [2]float64 {
	const blockDegrees = float64(blockMeters) / metersPerDegree
	row := math.Floor(p.Lat / blockDegrees)
	return [2]float64{row, math.Floor(p.Lng * math.Cos(row*blockDegrees*math.Pi/180) / blockDegrees)}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

// player walks once round a block, using all their tries at each packet.
type player struct {
	home           *home
	visited, tried int
	// bearer is empty until the first draw, and etag until the first poll.
	bearer, etag string
}

func (t *town) newcomer(random *rand.Rand) player {
	return player{home: &t.homes[random.IntN(len(t.homes))]}
}

func (p *player) packet() packet {
	packets := p.home.block.packets
	return packets[(p.home.first+p.visited)%len(packets)]
}

// useTry reports whether the player has any left in the block.
func (p *player) useTry() bool {
	if p.tried++; p.tried >= p.packet().tries {
		p.visited, p.tried = p.visited+1, 0
	}
	return p.visited < len(p.home.block.packets)
}
