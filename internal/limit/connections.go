package limit

import (
	"container/list"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// Connections limits a server to most open connections, or to fewer if the system
// allows too few files; 0 sets no limit. From nine tenths of the limit, each answer
// closes its connection. At the limit, a new connection evicts the least recently
// used, so that idle and slow clients cannot shut a health check out.
func Connections(server *http.Server, most int) {
	if most == 0 {
		return
	}
	c, next := &connections{most: min(most, spareFiles()), places: map[net.Conn]*list.Element{}}, server.Handler
	server.ConnState = c.track
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if c.crowded.Load() {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}

type connections struct {
	most    int
	crowded atomic.Bool

	mu           sync.Mutex
	stalestFirst list.List
	places       map[net.Conn]*list.Element
}

// track records requests only near the limit, so that otherwise they take no lock.
func (c *connections) track(conn net.Conn, state http.ConnState) {
	if state == http.StateIdle || state == http.StateActive && !c.crowded.Load() {
		return
	}
	if stalest := c.note(conn, state); stalest != nil {
		if secured, ok := stalest.(*tls.Conn); ok {
			stalest = secured.NetConn() // closing TLS properly would wait for the client
		}
		_ = stalest.Close() // it may have just ended by itself
	}
}

func (c *connections) note(conn net.Conn, state http.ConnState) (evicted net.Conn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch place := c.places[conn]; {
	case state == http.StateNew:
		if len(c.places) == c.most {
			evicted = c.forget(c.stalestFirst.Front())
		}
		c.places[conn] = c.stalestFirst.PushBack(conn)
	case place == nil: // it was evicted
	case state == http.StateActive:
		c.stalestFirst.MoveToBack(place)
	default:
		c.forget(place)
	}
	c.crowded.Store(len(c.places) > c.most-c.most/10-1)
	return evicted
}

func (c *connections) forget(place *list.Element) net.Conn {
	conn := c.stalestFirst.Remove(place).(net.Conn)
	delete(c.places, conn)
	return conn
}
