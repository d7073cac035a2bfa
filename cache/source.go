package cache

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"time"
)

// longPoll is how long a source holds a follower's request while nothing changes.
const longPoll = 20 * time.Second

// Version orders the generations of all builders, whose own numbers cannot be
// compared. Within an epoch each counter only grows. A follower takes a
// generation only if its epoch is later, or is the same and no counter is lower.
type Version struct {
	Epoch    int64   `json:"epoch"`
	Counters []int64 `json:"counters"`
}

// covers reports whether v is at least as new as other in every respect.
func (v Version) covers(other Version) bool {
	if v.Epoch != other.Epoch {
		return v.Epoch > other.Epoch
	}
	for i, counter := range other.Counters {
		if i >= len(v.Counters) || v.Counters[i] < counter {
			return false
		}
	}
	return true
}

// Source returns the routes from which followers take generations. It needs
// Options.Version. The caller guards them, and ends a request's context to end
// its long poll.
//
//	GET /generation?known=DIGEST  the serving generation's version, digest and segments,
//	                              as soon as the digest differs; 204 after 20 s
//	GET /segments/{hash}          the file, with ranges
func (c *Cache[V]) Source() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /generation", c.serveOffer)
	routes.HandleFunc("GET /segments/{hash}", c.serveSegment)
	return routes
}

// offer is a generation as a source describes it to followers.
type offer struct {
	offerID
	Segments []manifestSegment `json:"segments"`
}

// offerID identifies an offer. As JSON it is a follower's revision, and so survives a restart.
type offerID struct {
	Version Version `json:"version"`
	Digest  string  `json:"digest"`
}

func (s offerID) revision() string {
	text, _ := json.Marshal(s) // only numbers and text go in
	return string(text)
}

func (s *served[V]) makeOffer() offer {
	o, digest := offer{}, sha256.New()
	for _, name := range s.Names() {
		segment, _ := s.Segment(name)
		o.Segments = append(o.Segments, manifestSegment{[]byte(name), segment.hash, segment.Size()})
		digest.Write(slices.Concat([]byte(name), []byte{0}, []byte(segment.hash)))
	}
	o.offerID = offerID{s.version, fmt.Sprintf("%x", digest.Sum(nil))}
	return o
}

// serveOffer answers at once, unless the follower knows the serving generation.
func (c *Cache[V]) serveOffer(w http.ResponseWriter, r *http.Request) {
	for timeout := time.After(longPoll); ; {
		swapped := *c.swapped.Load()
		o, ok := c.currentOffer()
		if ok && o.Digest != r.URL.Query().Get("known") {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(o) // a follower that has gone asks again
			return
		}
		if !ok && r.URL.Query().Get("known") == "" {
			http.Error(w, "this node has no generation yet", http.StatusServiceUnavailable)
			return
		}
		select {
		case <-swapped:
			continue
		case <-timeout:
		case <-r.Context().Done():
		}
		w.WriteHeader(http.StatusNoContent)
		return
	}
}

func (c *Cache[V]) currentOffer() (offer, bool) {
	lease, ok := c.Acquire()
	if !ok {
		return offer{}, false
	}
	defer lease.Release()
	s := lease.served
	s.offering.Do(func() { s.offer = s.makeOffer() })
	return s.offer, true
}

// serveSegment reads the file and holds no lease, so a slow follower delays no swap.
func (c *Cache[V]) serveSegment(w http.ResponseWriter, r *http.Request) {
	hash := r.PathValue("hash")
	if !isHash(hash) {
		http.NotFound(w, r)
		return
	}
	file, err := os.Open(c.store.path(hash))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer func() { _ = file.Close() }() // it was only read
	// A large segment outlasts the server's limit for ordinary answers.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Hour))
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(w, r, "", time.Time{}, file)
}
