package apptest

import (
	"fmt"
	"strings"
)

// A small town in Shanghai, which most tests share.
const (
	// Districts are west and east of 121.5° E.
	Districts = `{"type":"FeatureCollection","features":[
{"type":"Feature","properties":{"id":"01001","name":"West"},"geometry":{"type":"Polygon","coordinates":[[[121.4,31.1],[121.5,31.1],[121.5,31.3],[121.4,31.3],[121.4,31.1]]]}},
{"type":"Feature","properties":{"id":"east","name":"东区"},"geometry":{"type":"Polygon","coordinates":[[[121.5,31.1],[121.6,31.1],[121.6,31.3],[121.5,31.3],[121.5,31.1]]]}}]}`
	// City holds both districts.
	City = `{"type":"FeatureCollection","features":[
{"type":"Feature","properties":{"id":"city","name":"Shanghai"},"geometry":{"type":"Polygon","coordinates":[[[121,31],[122,31],[122,32],[121,32],[121,31]]]}}]}`
	// Shops has a and b in the east, 111 m apart, and c in the west.
	Shops = "id,name,lat,lng\na,Tea,31.1774276,121.5272106\nb,Books,31.1784276,121.5272106\nc,Toys,31.2,121.45\n"
	// Campaign lets every roll win a card, of which each district has three a round.
	Campaign = `id: spring
name: 春节
time_zone: Asia/Shanghai
start: 2027-02-01 00:00
end: 2027-02-03 00:00
rounds: ["11:00-12:00", "19:00-21:00"]
prizes:
  - {id: card, name: 福卡, kind: item}
tasks:
  - id: rain
    pois: shops
    per: [district, round]
    drops:
      - {prize: card, chance: 1, stock: 3}
`
	// FirstRound lies in the middle of Campaign's first round.
	FirstRound = "2027-02-01T11:30:00+08:00"
	// NearA is the query of a player who stands at shop a.
	NearA = "lat=31.1774276&lng=121.5272106"
	// DrawA is the body of that player's draw.
	DrawA = `{"campaign":"spring","task":"rain","poi":"a","lat":31.1774276,"lng":121.5272106}`
)

// Box returns a boundary file with one district, whose name is its id.
func Box(id string, west, south, east, north float64) string {
	return fmt.Sprintf(`{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"id":%[1]q,"name":%[1]q},
"geometry":{"type":"Polygon","coordinates":[[[%[2]v,%[3]v],[%[4]v,%[3]v],[%[4]v,%[5]v],[%[2]v,%[5]v],[%[2]v,%[3]v]]]}}]}`, id, west, south, east, north)
}

// Edit replaces each old text with the new one that follows it.
func Edit(text string, oldNew ...string) string {
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			panic("there is no " + oldNew[i] + " to edit")
		}
	}
	return strings.NewReplacer(oldNew...).Replace(text)
}

// OpenTown makes Campaign live on Shops and Districts, with the edits of [Edit].
func (n *Node) OpenTown(edits ...string) *Node {
	n.t.Helper()
	n.ImportDistricts(Districts)
	n.ImportPOIs("shops", Shops)
	n.Apply(Edit(Campaign, edits...))
	n.Refresh()
	return n
}
