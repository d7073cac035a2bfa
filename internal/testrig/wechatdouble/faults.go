package wechatdouble

import (
	"maps"
	"math/rand/v2"
	"net/http"
	"time"
)

// Fault is what goes wrong with one request. The zero value is nothing.
type Fault struct {
	// Ignored has no effect, and Late has its effect only at Deliver.
	Ignored, Late bool
	// Status and Code replace the reply with an error.
	Status int
	Code   string
	// Cut breaks the connection in the reply, and Hang keeps silent until the client leaves.
	Cut, Hang bool
	// Forged, Stale and Unsigned spoil the reply's signature.
	Forged, Stale, Unsigned bool
	// Replace overwrites one field of the reply.
	Replace [2]string
	// Meanwhile runs while the reply is on its way.
	Meanwhile func()
}

// Refuse turns a request down without acting on it.
func Refuse(status int, code string) Fault { return Fault{Ignored: true, Status: status, Code: code} }

// Script makes the next requests of an operation meet faults, one each.
func (s *Server) Script(operation string, faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[operation] = append(s.scripts[operation], faults...)
}

// Misbehave makes a share of all requests meet a fault that passes by itself.
func (s *Server) Misbehave(seed uint64, share float64) {
	faults := []Fault{
		{Cut: true}, {Cut: true, Ignored: true}, {Cut: true, Late: true}, {Forged: true}, {Stale: true},
		{Status: http.StatusInternalServerError, Code: "SYSTEM_ERROR"}, Refuse(http.StatusTooManyRequests, "RATELIMIT_EXCEEDED"),
	}
	dice := rand.New(rand.NewPCG(seed, 0))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.random = func() Fault {
		if dice.Float64() >= share {
			return Fault{}
		}
		return faults[dice.IntN(len(faults))]
	}
}

// Deliver lets the late requests arrive.
func (s *Server) Deliver() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, do := range s.late {
		do()
	}
	s.late = nil
}

func (s *Server) nextFault(operation string) Fault {
	if script := s.scripts[operation]; len(script) > 0 {
		s.scripts[operation] = script[1:]
		return script[0]
	}
	if s.random != nil {
		return s.random()
	}
	return Fault{}
}

func (s *Server) reply(w http.ResponseWriter, r *http.Request, a answer, fault Fault) {
	if fault.Hang {
		<-r.Context().Done()
		return
	}
	if fault.Meanwhile != nil {
		fault.Meanwhile()
	}
	if name := fault.Replace[0]; name != "" {
		a.body[name] = fault.Replace[1]
	}
	body := s.encode(a.body)
	maps.Copy(w.Header(), s.spoiledSignature(body, fault))
	w.WriteHeader(a.status)
	if fault.Cut {
		// After the headers, so that no HTTP library sends the request again by itself.
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
	_, _ = w.Write(body) // the client may have been killed
}

func (s *Server) spoiledSignature(body []byte, fault Fault) http.Header {
	switch {
	case fault.Unsigned:
		return http.Header{}
	case fault.Forged:
		return s.sign([]byte("another body"), s.now())
	case fault.Stale:
		return s.sign(body, s.now().Add(-301*time.Second))
	}
	return s.sign(body, s.now())
}
