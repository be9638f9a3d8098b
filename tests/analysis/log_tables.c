#include <math.h>

#include "tests/analysis/log_support.h"

TestSuite(log_tables, .timeout = 120);

/* Every table here holds this motion. */
static const double motion[LOG_COLUMNS][2] = {
    [LOG_T] = {0, 0.5}, [LOG_X] = {1, 1.5}, [LOG_Y] = {-2, 2.25}, [LOG_VX] = {3, 3.5}, [LOG_VY] = {4, -4.5}};

static void expect_motion(const sb_log *log, bool with_velocity, const char *text)
{
    cr_expect_eq(log->rows, 2, "%s", text);
    for (int c = 0; c < LOG_COLUMNS && log->rows == 2; c++) {
        const bool wanted = c <= LOG_Y || (with_velocity && (c == LOG_VX || c == LOG_VY));
        cr_expect_eq(log->value[c] != NULL, wanted, "column %d of:\n%s", c, text);
        for (int row = 0; log->value[c] && row < 2; row++)
            cr_expect_float_eq(log->value[c][row], motion[c][row], 1e-15, "column %d of:\n%s", c, text);
    }
}

static void expect_table(const char *text, const char *columns, bool with_velocity)
{
    sb_log log = read_good(text, (sb_log_options){.columns = columns});
    expect_motion(&log, with_velocity, text);
    sb_log_free(&log);
}

Test(log_tables, layouts)
{
    static const char *const tables[] = {
        "t,x,y\n0,1,-2\n0.5,1.5,2.25",
        "t,x,y\r0,1,-2\r.5,+1.5,225e-2\r",
        "\xef\xbb\xbfsep=;\r\nT;X;Y\r\n0;1;-2\r\n0,5;1,5;2,25\r\n;;\r\n",
        "t x y\n0 1 -2\n0,5 1,5 2,25\n",
        "\"t\",\"x\",\"y\"\n\"0\",\"1\",\"-2\"\n\"\",\"\",\"\"\n\"0,5\",\"1,5\",\"2,25\"\n",
        "t\tx\ty\t\n0\t1\t\u22122\t\n0.5\u00a0\t1.5\t2.25\t\n",
        "t, x, y,\n0, 1, -2,\n\n  \n0.5, 1.5, 2.25\n",
        "| method | t | x | y |\n|:--|--:|--:|--:|\n| rk4 | 0 | 1 | -2 |\n| rk4 | 0.5 | 1.5 | 2.25 |\n",
        "\x1b[1;32mt x y\x1b[0m\n0 1 -2\n0.5 1.5 2.25\n",
        "t\t\tx\t\ty\n0\t\t1\t\t-2\n0.50000000\t1.5\t\t2.25\n",
        "```csv\nt,x,y\n0,1,-2\n0.5,1.5,2.25\n```\n",
        "Plot of x against t\nRecorded: 2020-05-06\nRate,30\n\nt,x,y\n0,1,-2\n0.5,1.5,2.25\n",
        "dt,steps\n0.5,1\n\nt,x,y\n0,1,-2\n0.5,1.5,2.25\n",
        "dt = 0.5, x = 1\nt,x,y\n0,1,-2\n0.5,1.5,2.25\n",
        "# t,x,y\n# here t is in seconds and x is not\n0 1 -2\n% pause\n// again\n0.5 1.5 2.25\n",
        "#\tt\tx\ty\n1\t0\t1\t-2\n2\t0.5\t1.5\t2.25\n",
        "y,note,t,x\n-2,\"a, \"\"b\"\"\",0,1\n2.25,it's (odd,0.5,1.5\n",
        "t,x,y,\n0,1,-2,7\n0.5,1.5,2.25,8\n",
        "t,x,y,,\n0,1,-2,,\n0.5,1.5,2.25,,apex\n",
        "t\tx\ty\t\n0\t1\t-2\t7\n0,5\t1,5\t2,25\t8\n",
        "| t | x | y | |\n|-|-|-|-|\n| 0 | 1 | -2 | 7 |\n| 0.5 | 1.5 | 2.25 | 8 |\n",
        "t,x,y,angle,omega\n0,1,-2,7,7\n0.5,1.5,2.25,8,8\n",
        "angle=45, time=4\nt,x,y\n0,1,-2\n0.5,1.5,2.25\n",
        "time, angle, speed\n# t x y\n0 1 -2\n0.5 1.5 2.25\n",
        ",t,x,y\n0,0,1,-2\n1,0.5,1.5,2.25\n",
        "     t    x     y\n0  0.0  1.0 -2.00\n1  0.5  1.5  2.25\n",
        "\"t\" \"x\" \"y\"\n\"1\" 0 1 -2\n\"2\" 0.5 1.5 2.25\n",
        "Time (ms) X (cm) Y [mm]\n0 100 -2000\n500 150 2250\n",
        "Time  X Position  Y Position\n0 1 -2\n0.5 1.5 2.25\n",
        "t,x,y\nms,cm,m\n0,100,-2\n500,150,2.25\n",
        "t x y\n# (ms) (m) (m)\n0 1 -2\n500 1.5 2.25\n",
        "t (\u00b5s),x,y\n0,1,-2\n500000,1.5,2.25\n",
        "t,x,y\n0 ms,1m,-2\n500 ms,1.5m,2.25\n",
        "t,x,y\n-1,,\nnan,NaN,NA\n0,1,-2\n0.5,1.5,2.25\n1,nan,nan\n,,\n",
        "t,x,y,z\n0,1,-2,\n0.5,1.5,2.25,\n",
        "t,pos\n0,\"(1, -2)\"\n0.5,\"(1.5, 2.25)\"\n",
        "t,position (x, y)\n0,[ 1.  -2. ]\n0.5,[1.5  2.25]\n",
        "time rotation position\n0 (0, 0, 0, 1) Vector2(1, -2)\n0.5 (0, 0, 0, 1) Vector2(1.5, 2.25)\n",
        "Time,Location\n0,X=1 Y=-2\n0.5,X=1.5 Y=2.25\n",
        "t x y\n0 (1, -2)\n0.5 (1.5, 2.25)\n",
        "t x y\n[0, 1, -2]\n[0.5, 1.5, 2.25]\n",
        "Engine 4.2\nt=0 x=1 y=-2\nt=0.5 x=1.5 y=2.25\n",
        "t = 0,0; x = 1,0; y = -2,0\nt = 0,5; x = 1,5; y = 2,25\n",
        "[t=0ms] pos: 1, -2\n[t=500ms] pos: 1.5, 2.25\n",
        "{\"t\": 0, \"pos\": {\"x\": 1, \"y\": -2}}\n{\"t\": 0.5, \"pos\": {\"x\": 1.5, \"y\": 2.25}}\n",
    };
    for (size_t i = 0; i < COUNT(tables); i++)
        expect_table(tables[i], NULL, false);
}

Test(log_tables, layouts_with_velocity)
{
    static const char *const tables[] = {
        "time position velocity\n0 (1, -2) (3, 4)\n0.5 (1.5, 2.25) (3.5, -4.5)\n",
        "t,x,y,vx (km/h),vy (mm/ms)\n0,1,-2,10.8,4\n0.5,1.5,2.25,12.6,-4.5\n",
        "[12.00.01:003][ 1]LogTemp: Time=0 Location: X=1 Y=-2 Velocity: X=3 Y=4\n"
        "[12.00.01:503][ 2]LogTemp: Time=0.5 Location: X=1.5 Y=2.25 Velocity: X=3.5 Y=-4.5\n",
        "method,particle,step,t,x,y,vx,vy,error\nrk4,0,0,0,1,-2,3,4,0\nrk4,0,1,0.5,1.5,2.25,3.5,-4.5,inf\n",
    };
    for (size_t i = 0; i < COUNT(tables); i++)
        expect_table(tables[i], NULL, true);
}

Test(log_tables, names)
{
    static const char *const headers[] = {
        "Time (s),X (m),Y (m),X Velocity (m/s),Y Velocity (m/s),X Acceleration (m/s\u00b2),dt",
        "TIME (S),X (M),Y (M),X VELOCITY (M/S),Y VELOCITY (M/S),FRAME,FRAME TIME",
        "t [s],pos_x,pos_y,vel_x,vel_y,acc_x,rot_z",
        "time_s,position.x,position.y,vel.x,vel.y,rotation.z,angularVelocity.z",
        "simTime,posX,posY,velX,velY,deltaTime,scaleZ",
        "t,x,y,v_{x},v_{y},v,p_{x}",
        "t/s,xpos,ypos,xvel,yvel,speed,timestamp",
        "t,pos_1,pos_2,vel_1,vel_2,acc_1,acc_3",
        "t,pos[0],pos[1],v[0],v[1],step,time step",
        "t,px,py,vx,vy,ax,az",
        "t,ball.x,ball.y,ball.vx,ball.vy,wind_vz,id",
        "t,x,y,dx/dt,dy/dt,camera_z,x_max",
        "Run 1: Time (s),Run 1: X (px),Run 1: Y (px),Run 1: Vx (px/s),Run 1: Vy (m s^-1),\u0394t,z (m/s^2)",
        "Time.time,transform.position.x,y(t),rb.velocity.x,rb.velocity.y,Time.deltaTime,Time.frameCount",
        "seconds,x,height,x_dot,speed_y,dx,dz",
    };
    for (size_t i = 0; i < COUNT(headers); i++) {
        char text[300];
        snprintf(text, sizeof text, "%s\n0,1,-2,3,4,9,9\n0.5,1.5,2.25,3.5,-4.5,9,9\n", headers[i]);
        expect_table(text, NULL, true);
    }
}

Test(log_tables, callers_columns)
{
    expect_table("0,1,-2\n0.5,1.5,2.25\n", "t,x,y", false);
    expect_table("dt = 0.5\n0,0 1,0 -2,0\n0,5 1,5 2,25\n", "t, x, y", false);
    expect_table("a,0,b,1,-2,c\na,500,b,1.5,2.25,c\n", "_,t_ms,-,x,y,", false);
    expect_table("Time (ms);y;x\n0;1;-2\n500;1,5;2,25\n", "t,x,y", false);
    expect_table("t,angle (deg),y\n0,1,-2\n0.5,1.5,2.25\n", "t,x,y", false);
    expect_table("h,A,B\n0,1,-2\n0.5,1.5,2.25\n", "t,x,y", false);
    expect_table("0 (1, -2)\n0.5 (1.5, 2.25)\n", "t,x,y", false);
    expect_table("0 (1, -2) (3, 4)\n0.5 (1.5, 2.25) (3.5, -4.5)\n", "t,pos,vel", true);
    expect_table("t=0 y=1 x=-2\nt=0.5 y=1.5 x=2.25\n", "t,x,y", false);
}

Test(log_tables, utf16)
{
    const char *text = "t\tx\ty\r\n0\t1\t-2\r\n0.5\t1.5\t2.25\r\n";
    for (int form = 0; form < 4; form++) {
        const int big_endian = form % 2;
        char bytes[100] = {0};
        size_t size = form < 2 ? 0 : 2;
        memcpy(bytes, big_endian ? "\xfe\xff" : "\xff\xfe", size);
        for (const char *at = text; *at; at++, size += 2)
            bytes[size + big_endian] = *at;
        sb_log log;
        sb_log_error error;
        cr_assert_eq(read_bytes(bytes, size, (sb_log_options){0}, &log, &error), SB_OK, "%s", error.message);
        expect_motion(&log, false, text);
        sb_log_free(&log);
    }
}

/* In each table the angle goes from pi/2 to pi in a second, at a rate of pi/2. */
Test(log_tables, an_angle_is_x_where_there_is_no_other_position)
{
#define RADIANS "\n0,1.570796327,1.570796327\n1,3.141592654,1.570796327\n"
#define DEGREES "\n0,90,90\n1,180,90\n"
    static const struct {
        const char *text, *columns;
    } cases[] = {
        {"t,theta,omega" RADIANS},
        {"Time (s),Angle (rad),Angular Velocity (rad/s)" RADIANS},
        {"t,\u03b8,\u03c9" RADIANS},
        {"t,phi,phi_dot" RADIANS},
        {"t,theta,dtheta/dt" RADIANS},
        {"t,angle,v" RADIANS},
        {"x against t\nt,theta1,omega1" RADIANS},
        {RADIANS, "t,theta,omega"},
        {"t,theta_deg,omega_deg_s" DEGREES},
        {"t,Angular position (\u00b0),angVel (\u00b0/s)" DEGREES},
        {"t,angle (\xb0),omega (\xb0/s)" DEGREES},
        {"t,angle,omega\ns,degrees,deg/s" DEGREES},
        {"t,angle (deg),omega" DEGREES},
        {"t,angle,omega (deg/s)" DEGREES},
        {"t,angle (deg),omega (deg/s)" DEGREES, "t,theta,omega"},
        {"t,angle (deg),omega\n0,90,1.570796327\n1,180,1.570796327\n"},
        {"t,v (m/s),omega,theta,angular acceleration\n0,5,1.570796327,1.570796327,0\n1,5,1.570796327,3.141592654,0\n"},
        {"t=0 angle=90\u00b0 omega=90 deg/s\nt=1 angle=180\u00b0 omega=90 deg/s"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        sb_log log = read_good(cases[i].text, (sb_log_options){.columns = cases[i].columns});
        cr_assert(log.rows == 2 && log.value[LOG_X] && log.value[LOG_VX], "%s", cases[i].text);
        cr_expect_float_eq(log.value[LOG_X][1], acos(-1), 1e-9, "%s", cases[i].text);
        cr_expect_float_eq(log.value[LOG_VX][1], acos(0), 1e-9, "%s", cases[i].text);
        sb_log_free(&log);
    }
}

Test(log_tables, a_bare_velocity_lies_along_the_only_axis)
{
    sb_log log = read_good("t,y,v\n0,1,2\n", (sb_log_options){0});
    cr_expect(!log.value[LOG_VX] && log.value[LOG_VY] && log.value[LOG_VY][0] == 2);
    sb_log_free(&log);
}

Test(log_tables, a_velocity_that_is_blank_at_the_ends_is_left_out_and_its_rows_are_kept)
{
    sb_log log = read_good("t\tx\tvx\n0\t1\t\n1\t2\t1\n2\t3\t\n", (sb_log_options){0});
    cr_expect(log.rows == 3 && !log.value[LOG_VX] && log.left_out[LOG_VX]);
    sb_log_free(&log);
}

Test(log_tables, a_blow_up_is_data_if_allowed)
{
    sb_log log = read_good("t x\n0 1\n1 -Infinity\n2 1.#INF00\n3 1e999\n4 -nan\n5 -1.#IND\n",
                           (sb_log_options){.allow_non_finite = true});
    cr_assert_eq(log.rows, 6);
    const double *x = log.value[LOG_X];
    cr_expect(x[1] == -HUGE_VAL && x[2] == HUGE_VAL && x[3] == HUGE_VAL && isnan(x[4]) && isnan(x[5]));
    sb_log_free(&log);
}

/* The reader takes a stream in chunks. The comments put a pair of surrogates, or half of one, at every offset. */
Test(log_tables, utf16_with_whole_and_broken_pairs)
{
    enum { ROWS = 40000, UNITS = 13 };
    static uint16_t text[5 + ROWS * UNITS] = {0xfeff, 't', ',', 'x', '\n'};
    for (int row = 0; row < ROWS; row++) {
        uint16_t line[UNITS] = {0, 0, 0, 0, 0, ',', 0x2212, '1', '\n', '#', 0xd83d, row % 3 ? 0xde80 : ' ', '\n'};
        for (int i = 4, rest = row; i >= 0; i--, rest /= 10)
            line[i] = '0' + rest % 10;
        memcpy(text + 5 + row * UNITS, line, sizeof line);
    }
    sb_log log;
    sb_log_error error;
    const size_t size = sizeof text - 2 * sizeof *text; /* The text ends with half of a pair. */
    cr_assert_eq(read_bytes((const char *)text, size, (sb_log_options){0}, &log, &error), SB_OK, "%s", error.message);
    cr_expect(log.rows == ROWS && log.value[LOG_T][ROWS - 1] == ROWS - 1 && log.value[LOG_X][ROWS - 1] == -1);
    sb_log_free(&log);
}

/* Angles are found by a second search from the first line, and a long table is more than the reader keeps in memory. */
Test(log_tables, angles_below_the_longest_preamble)
{
    enum { COMMENTS = LOG_MAX_SKIPPED_LINES - 4, ROWS = 200000 };
    char *text = malloc(12 * (COMMENTS + ROWS)), *end = text;
    for (int i = 0; i < COMMENTS; i++)
        end += sprintf(end, "##########\r\n");
    end += sprintf(end, "t,theta\r\n");
    for (int row = 0; row < ROWS; row++)
        end += sprintf(end, "%d,1\r\n", row);
    sb_log log = read_good(text, (sb_log_options){0});
    cr_expect(log.rows == ROWS && log.first_line == COMMENTS + 2 && log.value[LOG_T][ROWS - 1] == ROWS - 1);
    sb_log_free(&log);
    free(text);
}
