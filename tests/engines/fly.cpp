// Throws one body in the engine that is named, and prints its path. `run` has the same settings.
#include <cstdio>
#include <string>

#include <box2d/box2d.h>
#include <btBulletDynamicsCommon.h>
#include <chipmunk/chipmunk.h>
#include <ode/ode.h>

namespace
{

constexpr int STEPS = 90;
constexpr double H = 1.0 / 32, GRAVITY = -8, VX = 6, VY = 11, DAMPING = 0.75, FRICTION = 0.5;

void print(int step, double x, double y, double vx, double vy)
{
    std::printf("%.17g,%.17g,%.17g,%.17g,%.17g\n", step * H, x, y, vx, vy);
}

void fly_in_box2d()
{
    b2World world(b2Vec2(0, GRAVITY));
    b2BodyDef def;
    def.type = b2_dynamicBody;
    def.linearVelocity.Set(VX, VY);
    def.linearDamping = DAMPING;
    b2Body *body = world.CreateBody(&def);
    b2CircleShape ball;
    ball.m_radius = 1;
    body->CreateFixture(&ball, 1);
    for (int step = 0; step <= STEPS; step++) {
        print(step, body->GetPosition().x, body->GetPosition().y, body->GetLinearVelocity().x,
              body->GetLinearVelocity().y);
        world.Step(H, 8, 3);
    }
}

void fly_in_bullet()
{
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btSphereShape ball(1);
    btRigidBody body(1, nullptr, &ball);
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.setGravity(btVector3(0, GRAVITY, 0));
    body.setLinearVelocity(btVector3(VX, VY, 0));
    body.setDamping(1 - FRICTION, 0);
    world.addRigidBody(&body);
    for (int step = 0; step <= STEPS; step++) {
        const btVector3 &at = body.getCenterOfMassPosition();
        print(step, at.x(), at.y(), body.getLinearVelocity().x(), body.getLinearVelocity().y());
        world.stepSimulation(H, 0);
    }
    world.removeRigidBody(&body);
}

void fly_in_chipmunk()
{
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, GRAVITY));
    cpSpaceSetDamping(space, FRICTION);
    cpBody *body = cpSpaceAddBody(space, cpBodyNew(1, 1));
    cpBodySetVelocity(body, cpv(VX, VY));
    for (int step = 0; step <= STEPS; step++) {
        print(step, cpBodyGetPosition(body).x, cpBodyGetPosition(body).y, cpBodyGetVelocity(body).x,
              cpBodyGetVelocity(body).y);
        cpSpaceStep(space, H);
    }
    cpSpaceFree(space);
    cpBodyFree(body);
}

void fly_in_open_dynamics()
{
    dInitODE();
    dWorldID world = dWorldCreate();
    dWorldSetGravity(world, 0, GRAVITY, 0);
    dBodyID body = dBodyCreate(world);
    dBodySetLinearVel(body, VX, VY, 0);
    dBodySetLinearDamping(body, DAMPING * H);
    for (int step = 0; step <= STEPS; step++) {
        print(step, dBodyGetPosition(body)[0], dBodyGetPosition(body)[1], dBodyGetLinearVel(body)[0],
              dBodyGetLinearVel(body)[1]);
        dWorldStep(world, H);
    }
    dWorldDestroy(world);
    dCloseODE();
}

} // namespace

int main(int argc, char **argv)
{
    const std::string engine = argc == 2 ? argv[1] : "";
    std::puts("t,x,y,vx,vy");
    if (engine == "box2d-v2")
        fly_in_box2d();
    else if (engine == "bullet")
        fly_in_bullet();
    else if (engine == "chipmunk")
        fly_in_chipmunk();
    else if (engine == "open-dynamics")
        fly_in_open_dynamics();
    else
        return 2;
    return 0;
}
