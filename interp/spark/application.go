package spark

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"
)

//go:embed driver.py
var driverScript []byte

// Cluster says how to start Spark.
type Cluster struct {
	Master string
	// Worker is this program, built for the executors' platform; blank is the running one.
	Worker string
	// Conf has Spark properties, as NAME=VALUE.
	Conf []string
	// Wait is how long the cluster may take to give the first executor.
	Wait time.Duration
}

// application is a run of spark-submit. It is started when it is first needed, and serves all subjobs of a job.
type application struct {
	Cluster
	program, folder string
	process         *exec.Cmd
	exited          chan struct{}
	connection      net.Conn
	answers         *json.Decoder
	parallelism     int
	startErr        error
	keepLog         bool
}

// step asks driver.py to run a worker for each partition. Steps are numbered from 1 within a subjob.
type step struct {
	Number     int
	Name       string
	Task       []byte
	Partitions int
	// Inputs become the worker's channels. Blocks come in the order of the partitions that wrote them, and of their writing.
	Inputs []channel `json:",omitempty"`
	// Keep says that later steps read what the workers write.
	Keep bool
}

// channel is one output of an earlier step.
type channel struct{ Step, Channel int }

// answer is a line from driver.py.
type answer struct {
	Error   string
	Cores   int
	Reports [][]byte
}

func newApplication(cluster Cluster) (_ *application, err error) {
	a, name := &application{Cluster: cluster}, "spark-submit"
	if home := os.Getenv("SPARK_HOME"); home != "" {
		name = filepath.Join(home, "bin", name)
	}
	if a.program, err = exec.LookPath(name); err != nil {
		return nil, fmt.Errorf("cannot find %s: install Spark, and set SPARK_HOME or put its bin folder on PATH", name)
	}
	self, _ := os.Executable()
	if a.Worker, err = filepath.Abs(cmp.Or(a.Worker, self)); err != nil {
		return nil, err
	}
	if info, err := os.Stat(a.Worker); err != nil || info.IsDir() {
		return nil, fmt.Errorf("cannot find the worker %s: name a build of jobscript with --spark-worker", a.Worker)
	}
	return a, nil
}

func (a *application) wanted() bool { return a.parallelism > 0 || a.startErr != nil }

// cores starts Spark if need be, and returns how many workers it can run at once.
func (a *application) cores(ctx context.Context) (int, error) {
	if !a.wanted() {
		if a.startErr = reach(ctx, a.Master); a.startErr != nil {
			return 0, a.startErr
		}
		if err := a.start(ctx); err != nil {
			a.startErr = a.failed(fmt.Errorf("cannot start Spark on %s: %w", a.Master, err))
		}
	}
	return a.parallelism, a.startErr
}

// reach tries a standalone master, or any of several, since Spark takes a minute to give up and does not say why.
func reach(ctx context.Context, master string) (err error) {
	addresses, standalone := strings.CutPrefix(master, "spark://")
	if !standalone {
		return nil
	}
	for address := range strings.SplitSeq(addresses, ",") {
		var connection net.Conn
		if connection, err = (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, "tcp", address); err == nil {
			return connection.Close()
		}
	}
	return fmt.Errorf("cannot reach the Spark master %s; check --master, and that it is up: %w", master, err)
}

func (a *application) logPath() string { return filepath.Join(a.folder, "spark.log") }

func (a *application) failed(err error) error {
	a.keepLog = !errors.Is(err, context.Canceled)
	return fmt.Errorf("%w (Spark's log is %s)", err, a.logPath())
}

func (a *application) start(ctx context.Context) (err error) {
	if a.folder, err = os.MkdirTemp("", "jobscript-spark-"); err != nil {
		return err
	}
	script, address := filepath.Join(a.folder, "driver.py"), filepath.Join(a.folder, "socket")
	if err := os.WriteFile(script, driverScript, 0o600); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", address)
	if err != nil {
		return err
	}
	defer listener.Close()
	log, err := os.Create(a.logPath())
	if err != nil {
		return err
	}
	defer log.Close()
	args := []string{"--master", a.Master, "--deploy-mode", "client", "--name", "jobscript"}
	for _, property := range a.Conf {
		args = append(args, "--conf", property)
	}
	process := exec.Command(a.program, append(args, script, address, a.Worker)...)
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		return err
	}
	a.process, a.exited = process, make(chan struct{})
	go func() {
		_, _ = process.Wait(), listener.Close()
		close(a.exited)
	}()
	ctx, cancel := context.WithTimeoutCause(ctx, a.Wait,
		fmt.Errorf("no executor came within %s; check that the master is reachable and has room, or raise --spark-wait", a.Wait))
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	if a.connection, err = listener.Accept(); err != nil {
		return a.lost(ctx)
	}
	a.answers = json.NewDecoder(a.connection)
	first, err := a.await(ctx)
	a.parallelism = first.Cores
	return err
}

// lost ends a Spark that can no longer be talked to, and says why that is.
func (a *application) lost(ctx context.Context) error {
	_ = a.process.Process.Signal(syscall.SIGTERM) // so that it releases its executors
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	log, _ := os.ReadFile(a.logPath())
	complaint := regexp.MustCompile(`(?m)^(Error|Exception in thread|\S*(Error|Exception):).*`).Find(log)
	return errors.New(strings.TrimSuffix("spark-submit ended early: "+string(complaint), ": "))
}

func (a *application) await(ctx context.Context) (got answer, err error) {
	defer context.AfterFunc(ctx, func() { _ = a.connection.Close() })()
	if a.answers.Decode(&got) != nil {
		return got, a.lost(ctx)
	}
	if got.Error != "" {
		return got, errors.New(gist(got.Error))
	}
	return got, nil
}

// gist picks the cause out of a Python and Java stack trace: a worker's own message, or else the Java exception.
func gist(trace string) string {
	if _, said, found := strings.Cut(trace, "RuntimeError: jobscript worker: "); found {
		trace = said
	} else if _, thrown, found := strings.Cut(trace, "\n: "); found {
		trace = thrown
	}
	line, _, _ := strings.Cut(trace, "\n")
	return line
}

// run returns the report of each partition, in order. Spark tries a worker again after an error.
func (a *application) run(ctx context.Context, s step) ([][]byte, error) {
	var got answer
	err := json.NewEncoder(a.connection).Encode(s)
	if err == nil {
		got, err = a.await(ctx)
	}
	if err != nil {
		return nil, a.failed(fmt.Errorf("the work failed on Spark: %w", err))
	}
	return got.Reports, nil
}

// close ends the application. Its log stays if a message has named it.
func (a *application) close() {
	if a.connection != nil {
		_ = a.connection.Close()
	}
	if a.process != nil {
		select {
		case <-a.exited:
		case <-time.After(30 * time.Second):
			_ = a.process.Process.Kill()
		}
	}
	if a.folder != "" && !a.keepLog {
		_ = os.RemoveAll(a.folder)
	}
}
