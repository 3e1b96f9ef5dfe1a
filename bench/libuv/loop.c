// Usage: loop turn|timer|pool COUNT. Prints how long libuv takes for COUNT operations.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static long left;

static void on_idle(uv_idle_t *idle) {
  if (--left == 0) uv_idle_stop(idle);
}

static void on_timer(uv_timer_t *timer) { (void)timer; }

static void work(uv_work_t *request) { (void)request; }

static void next_work(uv_work_t *request, int status) {
  (void)status;
  if (--left >= 0) uv_queue_work(uv_default_loop(), request, work, next_work);
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  uv_loop_t *loop = uv_default_loop();
  uv_idle_t idle;
  uv_work_t request;
  left = atol(argv[2]);

  uint64_t start = uv_hrtime();
  if (strcmp(argv[1], "turn") == 0) {
    uv_idle_init(loop, &idle);
    uv_idle_start(&idle, on_idle);
  } else if (strcmp(argv[1], "timer") == 0) {
    for (long i = 0; i < left; i++) {
      uv_timer_t *timer = malloc(sizeof *timer);
      uv_timer_init(loop, timer);
      uv_timer_start(timer, on_timer, i % 20, 0);
    }
  } else {
    next_work(&request, 0);
  }
  uv_run(loop, UV_RUN_DEFAULT);
  printf("%lluns\n", (unsigned long long)(uv_hrtime() - start));
  return 0;
}
