package settings

import (
	"fmt"
	"slices"
	"strings"

	"syncscope/gpu/remote"
	"syncscope/gpu/target"
)

// ParseTarget reads a target as on the command line, and gives a server its launch
// command. The settings are the only source of one.
func (s *Settings) ParseTarget(text string) (target.Target, error) {
	on, err := target.Parse(text)
	if known, found := s.Server(on.Server.Host); found {
		on.Server = known
	}
	return on, err
}

// Server finds a host's entry.
func (s *Settings) Server(host string) (remote.Server, bool) {
	if index := s.indexOf(host); index >= 0 {
		return s.Servers[index], true
	}
	return remote.Server{}, false
}

// Remember adds a server, or replaces the entry of its host.
func (s *Settings) Remember(server remote.Server) {
	if index := s.indexOf(server.Host); index >= 0 {
		s.Servers[index] = server
	} else {
		s.Servers = append(s.Servers, server)
	}
}

// Forget removes a host's entry.
func (s *Settings) Forget(host string) {
	if index := s.indexOf(host); index >= 0 {
		s.Servers = slices.Delete(s.Servers, index, index+1)
	}
}

func (s *Settings) indexOf(host string) int {
	return slices.IndexFunc(s.Servers, func(server remote.Server) bool { return server.Host == host })
}

func (s *Settings) checkServers() (err error) {
	for i, typed := range s.Servers {
		if s.Servers[i], err = remote.NewServer(strings.TrimPrefix(strings.TrimSpace(typed.Host), "ssh:"), typed.Launch); err != nil {
			return fmt.Errorf("server %d: %w", i+1, err)
		} else if host := s.Servers[i].Host; s.indexOf(host) < i {
			return fmt.Errorf("server %d: %s is there twice: keep one entry", i+1, host)
		}
	}
	return nil
}
