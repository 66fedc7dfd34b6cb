// Package remote runs the worker on another machine through the system's ssh,
// so that the user's config, agent, jump hosts and host-key checks all apply.
//
// The server's login shell may be any: it is given one quoted command that
// replaces it with sh. That runs a worker only if its checksum is that of ours,
// since a worker of the same protocol but another build may time differently.
// Copies live in the user's cache folder, one folder per build, so two
// installations can share a server.
package remote

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"unicode"
)

// Server is a machine to run on.
type Server struct {
	Host   string `toml:"host"`             // as ParseHost returns it
	Launch string `toml:"launch,omitempty"` // shell text to put before the worker, such as "srun --gres=gpu:1"
}

// hostWord leaves out all that a shell would act on: ssh may paste the user and
// the host into a ProxyCommand.
var hostWord = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.+@-]*$`)

// ParseHost checks [USER@]HOST, where HOST is a name, an alias from ssh's config
// or an address. It returns it with any IPv6 address in brackets.
func ParseHost(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", errors.New("the host is missing: give the name that you would give to ssh, such as me@gpu-box")
	}
	at := strings.LastIndex(text, "@")
	user, host := text[:at+1], text[at+1:]
	valid := hostWord.MatchString(host)
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil && address.Is6() {
		host, valid = "["+strings.Trim(host, "[]")+"]", address.Zone() == "" || hostWord.MatchString(address.Zone())
	}
	const longest = 320
	if !valid || len(text) > longest || (user != "" && !hostWord.MatchString(user)) {
		return "", fmt.Errorf("%.80q is not a host: give HOST or USER@HOST alone; a port, a key or a jump host goes in ~/.ssh/config", text)
	}
	return user + host, nil
}

// NewServer checks a host and a launch command as the user typed them.
func NewServer(host, launch string) (s Server, err error) {
	if s.Host, err = ParseHost(host); err != nil {
		return Server{}, err
	}
	// A command pasted from a cluster's manual may have continued lines and no-break spaces.
	s.Launch = strings.TrimSpace(strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\t", " ", "\u00a0", " ").Replace(launch))
	if strings.ContainsFunc(s.Launch, unicode.IsControl) {
		return Server{}, errors.New("the launch command must be one line: join its commands with &&")
	}
	return s, nil
}
