hotstack(1)

# NAME

hotstack - tell what every thread of a JVM is doing, and why it is stuck

# SYNOPSIS

*hotstack* [*-l*] [*-e*] _pid_...++
*hotstack* *-F* [*-m*] [*-l*] _pid_++
*hotstack* [*-m*] [*-l*] [_executable_] _core_++
*hotstack* [*-m*] [*-l*] [_server-id_@]_host_[:_port_] | _url_++
*hotstack* _file_ | *-*++
*hotstack* _command_ [_options_] _operands_

# DESCRIPTION

*hotstack analyze* _pid_ tells why a JVM is stuck.

Given only a _pid_, hotstack asks the JVM for a thread dump through Dynamic Attach.
If the JVM cannot answer, or has not begun to within 3 seconds, hotstack reads it
"from outside" where it may: it stops the running threads for a moment and reads
the JVM's memory. The id of any of its threads works as the pid.

The output is in jstack's format, whatever the source. Linked as *jstack*, the
program replaces it. A command's name wins over a host of that name. A lone operand that
names a file is read as a core or as a saved dump: that of the JDK or of another
tool, a javacore or a crash log, alone or within a log, an export, a zip or tar
file or a folder. A dump's time is by the JVM's clock and time zone.

*info*, *histo*, *inspect* and *properties* also take the address of the JDK's debug
server. The application's data appears only with *--locals*, *--values* or *inspect*.

The result goes to standard output, and all else to standard error. On a
terminal, control characters in names are shown as escapes.

# COMMANDS

*analyze* _pid_|_core_|_file_|_folder_|*-*...
	Name the cause of a stuck JVM: a lock, a pool, a peer, a pipe, the heap, a
	loop. A deadlock, or several threads behind a stuck one, is a finding at once;
	any other wait after *--stuck-after* _seconds_ (10). With *--fail-on* _warning_|_critical_,
	a finding of that severity or worse gives exit 4. With *--count* _n_ or
	*--interval* _seconds_, take a series from a pid: 3 dumps, 2 seconds apart,
	unless they say otherwise. "No findings" is said only of a JVM that was read
	whole.

*watch* *--dir* _directory_ _pid_... | *--all* | *--name* _pattern_ | -- _command_...
	Probe JVMs each *--interval* (1 second) without pausing them. Analyze one
	when something suggests trouble, and each *--analyze-every* _seconds_ (60), with
	*--stuck-after* as in *analyze*. Each new finding gives a folder with a report
	and dumps; the oldest are deleted beyond *--max-size* _MiB_ (256). *--exec*
	_command_ runs for each, with the folder in HOTSTACK_INCIDENT. SIGUSR1 captures
	now. Events go to standard error, or with *--format json* to standard output;
	*-o* appends them to a file. With a command, all JVMs below it are watched, and
	its output, signals and exit status pass through. On a finding that *--fail-on*
	names, or after *--time-limit* _seconds_, the cause is printed, the command is
	ended, and the exit status is 4. Without a command those two end only the watch.

*top* _pid_
	Vital signs, and the pools and threads that use the most CPU, with their stacks.
	On a terminal it refreshes each *--interval* (2 seconds), until q or Ctrl-C, or *--count* times. Into a pipe it prints once. Each refresh is one dump.

*record* _pid_
	Sample stacks for *--duration* _seconds_ (10) at *--rate* _hz_ (50), or until
	Ctrl-C. *--cpu*, the default, counts by CPU time;
	*--wall* (*--wall-clock*) samples all Java threads. *--mode* cpu|wall is the same. It writes
	collapsed stacks, or with *--format html* or *-o* _name_.html a flame graph.
	On a terminal it ends with the hottest methods.

*info* _pid_|_core_
	Memory, collections, threads and the cgroup against their limits; then the
	flags and the system properties. The JVM is not stopped. Values whose names
	suggest a secret are masked, unless *--values* is given. With *--all* or
	*--name* it gives a report for each JVM.

*histo* _pid_|_core_
	Instances and bytes by class, and the static fields or threads that keep
	most of them. With *--no-keepers* it only counts, which is faster.

*inspect* _pid_|_core_ _what_
	The static fields of a.Class, the value at a.Class.FIELD.field[3]["key"], or
	the object at a 0xADDRESS of a dump; to *--depth* _n_ levels (2).

*list*
	The JVMs that can be seen from here, in containers too.

*jcmd* _pid_ _command_ [_argument_...]
	Run a diagnostic command.

*load* _pid_ _agent_ [_options_]
	Load a jar or a native agent. If the JVM cannot see the file, a copy is put
	into its /tmp, and stays there.

*properties* [*--agent*] _pid_|_core_
	The system properties, or the agent properties, as key=value. If the JVM
	cannot be asked, its system properties are read from outside.

*serve* _pid_... | *--core* _core_ | *--all* | *--name* _pattern_
	Offer dumps and findings over HTTP. With pids it stops once those have exited;
	otherwise it follows JVMs as they start and restart. *--listen* [_host_:]_port_ says where (127.0.0.1:1099),
	and *--id* _name_ names the JVM. Beyond loopback it needs a token, and either
	*--cert* (*--tls-cert*) _file_ with *--key* (*--tls-key*) _file_, or *--no-tls*.
	It gives the application's data only if it was started with *--values*.

*help* [_command_]
	How to use hotstack; or the options that a command takes, with their
	defaults and an example.

# WHAT TO TAKE

*-l*, *--locks*
	List the java.util.concurrent locks that each thread holds.

*-e*
	Show what each thread has allocated; by attach, from JDK 11 on.

*-F*
	Read from outside, without asking.

*-m*, *--mixed*
	Show native frames between the Java ones. Implies *-F*.

*--virtual*
	Add every virtual thread. Only a reading from outside tells who holds
	their locks, so that is tried first. If there are many, they are read while
	the JVM runs.

*--locals*
	Show the arguments and locals of each frame. Implies *-F*.

*--no-fallback*
	Only ask; do not stop the JVM from outside, unless *-F*, *-m* or *--locals* says to.

*--max-pause* _ms_
	Hold no thread of a process for longer at a time. What cannot fit is read without
	a pause or left out, with exit 3. The JVM is not asked for a dump, since it pauses
	itself for as long as that takes. Without this option the limit is 100, and a
	reading that cannot fit takes longer and says so. *hotstack serve* keeps to the shorter
	of its own limit and its client's.

*--timeout* _seconds_
	How long to wait for an answer.

*--sysroot* _directory_
	Where the files of a core's or a debug server's machine are.

*--all*, *--name* _pattern_, *--children-of* _pid_
	In place of a pid: every JVM, those whose main class or arguments match,
	or those that descend from a process.

*--pid* _pid_, *--exe* _executable_, *--core* _core_, *--connect* _address_
	The operands, as jhsdb spells them.

*--token-file* _file_, *--cacert* _file_
	The token of a server, and the authorities to check its certificate with.

*--ssh* _host_[,_host_...], *--sudo*
	Take the JVMs of those hosts, through your own ssh; as root there, by sudo -n.
	The program is sent along, and nothing stays. For a dump, *list*, *info* and
	*analyze*, whose report folds the JVMs that share a trouble.

*--pods* _selector_|_type_/_name_|_pod_, *--selector* _selector_
	The same for pods, through your own kubectl. Run as *kubectl-hotstack*, the
	program takes its first operand for this.

*-n*, *--namespace* _name_, *-A*, *--all-namespaces*, *-c*, *--container* _name_, *--context* _name_, *--kubeconfig* _file_
	As in kubectl.

*--image* _image_, *--no-ephemeral*, *--ptrace*
	A container that exec cannot enter gets an ephemeral one beside it, which cannot
	be removed. These choose its image (busybox), forbid it, and make it root's with
	SYS_PTRACE.

*--parallel* _n_
	How many hosts or pods to take at a time (16). *--timeout* is the time for
	each: 60 seconds for a host, and 120 for a pod.

*--raw*
	Used on the remote side: write the dumps as JSON, those of *analyze* too,
	and say nothing but errors.

# WHAT TO SHOW

*--format* text|json|collapsed|html
	Several dumps give one JSON document each, but one page or set of stacks.
	*info*, *histo*, *inspect*, *list* and *properties* write text or JSON.

*-o* _file_
	Write to _file_, which is replaced only once all is written. It stays as it
	was if there is no result, or the disk is full. Without *--format*, a name
	that ends in .json or .html chooses that format.

*--values*
	Show the application's data: the SQL that a thread waits for, the pattern that
	it matches, the path of its request, the message of an exception that it keeps
	meeting, and the locals that a saved dump has.

*--group*
	Fold threads that have the same state and stack into one entry, with a count.

*--thread* _pattern_
	Only threads whose name holds _pattern_, or matches it as a shell pattern or
	a regular expression; or whose Java or native id it is, in decimal or hex.
	#12 means Java's id alone.

*--state* _state_[,_state_...]
	Only RUNNABLE, BLOCKED, WAITING or TIMED_WAITING threads. A dump that this or
	*--thread* has narrowed says so, and is partial when it is read again.

*-h*, *-?*, *-help*, *--help*
	Print the help; with a command, that command's own, as *help* does.

*--version*
	Print the version.

# EXIT STATUS

0: complete. 1: no dump, or the command failed. 2: usage. 3: a partial result, or
only some of several; standard error says what is missing. 4, only with
*--fail-on*: there is such a finding, even if the result is partial; or a command
has met the *--time-limit* of *watch*. A closed pipe is no error.

# ENVIRONMENT

*HOTSTACK_TOKEN*
	The token, if *--token-file* is not given.

*HOTSTACK_SSH*, *HOTSTACK_KUBECTL*
	The commands to run for ssh and kubectl, as the shell reads them.

*HOTSTACK_IMAGE*
	The image, if *--image* is not given.

*HOTSTACK_PROGRAMS*
	The folder of hotstack-x86_64 and hotstack-aarch64, to send to hosts and pods.
	Otherwise the one for the other processor is looked for beside this program.

*TMPDIR*
	Where compressed cores are unpacked, and replies and output are buffered.

# SEE ALSO

*jstack*(1), *jcmd*(1), *jhsdb*(1)
