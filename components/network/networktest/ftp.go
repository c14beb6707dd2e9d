package networktest

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// ftpSession is a plain FTP server: it lists as ls does, and refuses to rename over a file.
// Its folder /odd lists a name that leads out of it, and it sends only half of a file named broken.
type ftpSession struct {
	*Servers
	conn            net.Conn
	control         *textproto.Conn
	data            net.Listener
	cwd, renameFrom string
	protected       bool
}

func (s *Servers) serveFTP(conn net.Conn) {
	f := &ftpSession{Servers: s, conn: conn, control: textproto.NewConn(conn), cwd: "/"}
	for reply := "220 ready"; f.control.PrintfLine("%s", reply) == nil; {
		if strings.HasPrefix(reply, "234") {
			f.control = textproto.NewConn(tls.Server(f.conn, f.tls))
		}
		line, err := f.control.ReadLine()
		if err != nil {
			return
		}
		command, argument, _ := strings.Cut(line, " ")
		if reply, err = f.answer(command, argument); err != nil {
			reply = "550 " + command + " failed"
		}
	}
}

func (f *ftpSession) answer(command, argument string) (reply string, err error) {
	name := path.Join(f.cwd, argument)
	if path.IsAbs(argument) {
		name = path.Clean(argument)
	}
	file := filepath.Join(f.folder, "remote", name)
	switch command {
	case "USER":
		return "331 password?", nil
	case "PASS":
		if argument != Password {
			return "530 " + argument + " is wrong", nil
		}
		return "230 in", nil
	case "AUTH":
		return "234 go on", nil
	case "FEAT":
		return "211-features\r\n MDTM\r\n211 end", nil
	case "TYPE", "PBSZ", "PROT":
		f.protected = f.protected || command == "PROT"
		return "200 fine", nil
	case "PWD":
		return fmt.Sprintf("257 %q", f.cwd), nil
	case "EPSV":
		if f.data, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return "", err
		}
		return fmt.Sprintf("229 passive (|||%d|)", f.data.Addr().(*net.TCPAddr).Port), nil
	case "LIST", "NLST", "RETR", "STOR", "APPE":
		return "226 done", f.transfer(command, file)
	case "MKD":
		return "257 made", os.Mkdir(file, 0o777)
	case "DELE", "RMD":
		return "250 gone", os.Remove(file)
	}
	info, err := os.Stat(file)
	switch {
	case command == "RNTO" && err != nil:
		return "250 renamed", os.Rename(f.renameFrom, file)
	case err != nil:
		return "", err
	case command == "CWD":
		f.cwd = name
		return "250 there", nil
	case command == "RNFR":
		f.renameFrom = file
		return "350 to?", nil
	case command == "SIZE" && !info.IsDir():
		return fmt.Sprint("213 ", info.Size()), nil
	case command == "MDTM":
		return "213 " + info.ModTime().UTC().Format("20060102150405"), nil
	}
	return "", errors.ErrUnsupported
}

func (f *ftpSession) transfer(command, file string) error {
	defer f.data.Close()
	content, err := os.OpenFile(file, map[string]int{"STOR": os.O_WRONLY | os.O_CREATE | os.O_TRUNC, "APPE": os.O_WRONLY | os.O_APPEND}[command], 0o666)
	if err != nil {
		return err
	}
	defer content.Close()
	conn, err := f.data.Accept()
	if err != nil {
		return err
	}
	if err = f.control.PrintfLine("150 opening"); f.protected {
		secure := tls.Server(conn, f.tls)
		conn, err = secure, secure.Handshake()
	}
	defer conn.Close()
	switch {
	case err != nil:
	case command == "RETR" && filepath.Base(file) == "broken":
		_, _ = io.WriteString(conn, "half")
		err = io.ErrUnexpectedEOF
	case command == "RETR":
		_, err = io.Copy(conn, content)
	case command == "STOR" || command == "APPE":
		_, err = io.Copy(content, conn)
	case f.cwd == "/odd" && command == "LIST":
		_, err = io.WriteString(conn, "-rw-r--r-- 1 etl etl 1 Jan  2  2020 ../outside.csv\r\n")
	default:
		err = list(conn, file, command == "LIST")
	}
	return err
}

func list(to io.Writer, folder string, long bool) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && long {
			_, _ = fmt.Fprintf(to, "%s 1 etl etl %d Jan  2  2020 ", info.Mode(), info.Size())
		}
		_, _ = io.WriteString(to, entry.Name()+"\r\n")
	}
	return err
}
