#!/bin/sh
# A UGI engine that plays the first legal move. Usage: mock_ugi.sh [HABIT [once]]
# It adds its process id to the file `pids`. With `once`, only its first start has the habit.
habit=$1
if [ "$2" = once ] && [ -e pids ]; then habit=; fi
echo $$ >>pids

misbehave() {
    case $habit in
    die) echo "out of cheese" >&2; exit 3 ;;
    signal) kill -KILL $$ ;;
    close) exec sleep 600 >&- ;;
    orphan) sleep 600 & echo $! >>pids; exit 0 ;;
    silent) : >thinking; exec sleep 600 ;;
    babble) exec yes "so much to say" ;;
    endless) yes | tr -d '\n' ;;
    shout) yes | tr -d '\n' >&2 ;;
    chatty) yes "info string hm" | head -n 20000; yes hm | head -n 50000 >&2 ;;
    illegal) move=z99 ;;
    empty) move= ;;
    resign) move=resign ;;
    slow) : >thinking; sleep 0.2 ;;
    vanish) rm "$0"; exit 1 ;;
    stutter) echo "bestmove $move"; sleep 0.02 ;;
    esac
}

while read -r word _ name _ value _; do
    case $word in
    ugi)
        if [ "$habit" = no-handshake ]; then echo "no licence" >&2; exit 1; fi
        echo 'option name Level type spin default 1 min 1 max 8'
        echo 'option name Mood type combo default calm var calm var very wild'
        echo 'option name Book type string default book.txt'
        printf 'A banner\r\noption name UGI_Moves type string\r\nugiok\r\n'
        ;;
    isready) echo readyok ;;
    setoption) if [ "$name" = UGI_Moves ]; then move=$value; fi ;;
    go) misbehave; echo "bestmove $move" ;;
    quit)
        if [ "$habit" = save ]; then sleep 1; : >saved; fi
        if [ "$habit" = stay ]; then exec sleep 600; fi
        exit 0
        ;;
    esac
done
