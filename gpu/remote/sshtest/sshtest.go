//go:build unix

// Package sshtest starts a real OpenSSH server on loopback for a test. It has
// its own keys and files, and the `ssh` on PATH sends every host name to it.
package sshtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"syncscope/gpu/worker/workertest"
)

const sshd = "/usr/sbin/sshd"

// Server is a running sshd, whose logins have an empty home folder.
type Server struct {
	Home   string
	User   string
	folder string
	t      *testing.T
}

// Start starts a server whose logins pass the stand-in what it needs.
func Start(t *testing.T, standIn workertest.StandIn) *Server {
	ssh, err := exec.LookPath("ssh")
	if _, missing := os.Stat(sshd); err != nil || missing != nil {
		t.Skip("this test needs OpenSSH's client and server, which `make test` installs")
	}
	me, err := user.Current()
	s := &Server{folder: t.TempDir(), t: t}
	s.must(err)
	s.Home, s.User = s.Path("a user's home"), me.Username
	s.must(os.Mkdir(s.Home, 0o700))
	s.must(os.Mkdir(s.Path("bin"), 0o700))
	if os.Geteuid() == 0 {
		s.must(os.MkdirAll("/run/sshd", 0o755)) // a root sshd insists on it
	}
	for _, key := range []string{"host_key", "user_key"} {
		s.must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", s.Path(key)).Run())
	}
	port := s.freePort()
	s.configure(port, standIn)
	s.Write("bin/ssh", fmt.Sprintf("#!/bin/sh\necho $$ >%q\nexec %q -F %q \"$@\"\n", s.Path("ssh.pid"), ssh, s.Path("config")))
	t.Setenv("PATH", s.Path("bin")+":"+os.Getenv("PATH"))
	t.Setenv("SSH_ASKPASS", "")
	s.Login("", "/bin/sh")
	s.listen()
	return s
}

func (s *Server) freePort() int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func (s *Server) configure(port int, standIn workertest.StandIn) {
	fill := strings.NewReplacer("FOLDER", s.folder, "PORT", fmt.Sprint(port), "USERHOME", s.Home, "USERNAME", s.User,
		"STANDIN", workertest.FolderVariable+"="+standIn.Folder).Replace
	s.Write("sshd_config", fill(`
		ListenAddress 127.0.0.1:PORT
		HostKey "FOLDER/host_key"
		AuthorizedKeysFile "FOLDER/user_key.pub"
		AllowUsers USERNAME
		PidFile none
		StrictModes no
		PasswordAuthentication no
		KbdInteractiveAuthentication no
		PermitUserRC no
		SetEnv "HOME=USERHOME" "STANDIN" PATH=/usr/bin:/bin GORACE=atexit_sleep_ms=0
		ForceCommand exec "FOLDER/login"
	`))
	s.Write("config", fill(`
		Host jumping
			ProxyJump gate
		Host interactive
			RequestTTY force
			RemoteCommand tmux attach
		Host *
			HostName 127.0.0.1
			Port PORT
			HostKeyAlias test-server
			IdentityFile "FOLDER/user_key"
			IdentitiesOnly yes
			IdentityAgent none
			UserKnownHostsFile "FOLDER/known_hosts"
			GlobalKnownHostsFile none
	`))
	s.Write("known_hosts", "test-server "+s.Read("host_key.pub"))
}

func (s *Server) listen() {
	server := exec.Command(sshd, "-D", "-f", s.Path("sshd_config"), "-E", s.Path("log"))
	s.Write("log", "")
	s.must(server.Start())
	s.t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
		if s.t.Failed() {
			s.t.Log("sshd said:\n" + s.Read("log"))
		}
	})
	workertest.Await(s.t, "sshd to listen", func() bool { return strings.Contains(s.Read("log"), "Server listening") })
}

// Login sets what later logins do: some lines of sh, as in a start-up file, then the command in a shell.
func (s *Server) Login(startUp, shell string) {
	s.Write("login", fmt.Sprintf("#!/bin/sh\necho $$ >%q\n%s\nexec %s -c \"$SSH_ORIGINAL_COMMAND\"\n", s.Path("login.pid"), startUp, shell))
}

// PID reads a file that holds a process id. The latest client's is ssh.pid, and the latest login's login.pid.
func (s *Server) PID(name string) (pid int) {
	_, err := fmt.Sscan(s.Read(name), &pid)
	s.must(err)
	return pid
}

// Path is that of a file in the server's folder.
func (s *Server) Path(name string) string { return filepath.Join(s.folder, name) }

// Read returns the content of a file in the server's folder.
func (s *Server) Read(name string) string {
	data, err := os.ReadFile(s.Path(name))
	s.must(err)
	return string(data)
}

// Write makes an executable file in the server's folder.
func (s *Server) Write(name, text string) { s.must(os.WriteFile(s.Path(name), []byte(text), 0o700)) }

// Cached lists the files in the user's cache folder.
func (s *Server) Cached() []string {
	files, err := filepath.Glob(filepath.Join(s.Home, ".cache/syncscope/*/*"))
	s.must(err)
	return files
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
